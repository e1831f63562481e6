import {
  type AgentEvent,
  conversationEvents,
  type StreamFormat,
  startTool,
  textEvents,
} from "../stream/events.ts";
import { classifyError, classifyRetry, errorText, trouble } from "../stream/faults.ts";
import { asNumber, asObject, asText, type Json } from "../stream/json.ts";

/** Gemini CLI's `--output-format stream-json`. Its retries show only on stderr. */
export const geminiFormat: StreamFormat = { readRecord, readDiagnostic };

function readRecord(record: Json): AgentEvent[] {
  switch (record.type) {
    case "init":
      return conversationEvents(record.session_id);
    case "message":
      return record.role === "assistant" ? textEvents(record.content, record.delta === true) : [];
    case "tool_use":
      return [startTool(asText(record.tool_id) ?? "", record.tool_name, record.parameters)];
    case "tool_result":
      return readToolResult(record);
    case "result":
      return readResult(record);
    default:
      return [];
  }
}

function readToolResult(record: Json): AgentEvent[] {
  const { type, message } = asObject(record.error);
  const error = asText(message);
  // A tool that the policy denies outright is never registered.
  const refused = type === "policy_violation" || type === "tool_not_registered";
  return [{ kind: "tool-end", id: asText(record.tool_id) ?? "", error, refused }];
}

function readResult(record: Json): AgentEvent[] {
  const stats = asObject(record.stats);
  const usage = {
    inputTokens: asNumber(stats.input_tokens),
    cachedTokens: asNumber(stats.cached),
    outputTokens: asNumber(stats.output_tokens),
  };
  const error = asObject(record.error);
  // This is its answer to being stopped, and says nothing of why it was.
  if (error.type === "FatalCancellationError") return [{ kind: "spent", usage }];
  const message = errorText(error.message);
  const fault = record.status === "error" ? classifyError(message) : undefined;
  return [
    { kind: "spent", usage },
    { kind: "end", fault },
  ];
}

function readDiagnostic(line: string): AgentEvent[] {
  if (/^Attempt \d+ failed/.test(line)) return [{ kind: "trouble", fault: classifyRetry(line) }];
  if (line.startsWith("Error resuming session")) return [trouble("conversation-lost", line)];
  if (/^(Please set an Auth method|When using .* you must specify|Error authenticating)/.test(line))
    return [trouble("auth", line)];
  return [];
}
