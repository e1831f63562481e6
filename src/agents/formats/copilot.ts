import {
  type AgentEvent,
  conversationEvents,
  type StreamFormat,
  startTool,
  textEvents,
} from "../stream/events.ts";
import { classifyError, trouble } from "../stream/faults.ts";
import { asObject, asText, type Json } from "../stream/json.ts";

/** Copilot CLI's `--output-format json`. It reports neither tokens nor cost. */
export const copilotFormat: StreamFormat = {
  readRecord: (record) => [...conversationEvents(record.sessionId), ...readBody(record)],
  readDiagnostic,
};

function readBody(record: Json): AgentEvent[] {
  const data = asObject(record.data);
  const id = asText(data.toolCallId) ?? "";
  switch (record.type) {
    case "assistant.message":
      return data.parentToolCallId === undefined ? textEvents(data.content) : [];
    case "tool.execution_start":
      return [startTool(id, data.toolName, data.arguments)];
    case "tool.execution_complete": {
      const { message, code } = asObject(data.error);
      return [{ kind: "tool-end", id, error: asText(message), refused: code === "denied" }];
    }
    case "model.call_failure":
      return data.source === "top_level" ? [troubleOf(data.errorMessage, data.statusCode)] : [];
    case "session.error":
      return [troubleOf(data.message, data.statusCode)];
    case "result": {
      if ((record.exitCode ?? 0) === 0) return [{ kind: "end" }];
      return [{ kind: "end", fault: { kind: "agent-crash", message: "Copilot exited with an error." } }];
    }
    default:
      return [];
  }
}

function troubleOf(message: unknown, status: unknown): AgentEvent {
  return { kind: "trouble", fault: classifyError(asText(message) ?? "The provider failed.", status) };
}

function readDiagnostic(line: string): AgentEvent[] {
  if (line.startsWith("Error: No session")) return [trouble("conversation-lost", line)];
  return /^Error: (No authentication|Authentication)/.test(line) ? [trouble("auth", line)] : [];
}
