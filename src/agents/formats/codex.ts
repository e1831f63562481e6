import { type AgentEvent, conversationEvents, type StreamFormat, textEvents } from "../stream/events.ts";
import { classifyError, classifyRetry, errorText, trouble } from "../stream/faults.ts";
import { asNumber, asObject, asObjects, asText, type Json } from "../stream/json.ts";
import { readResetTime } from "../stream/reset-time.ts";
import type { Fault } from "../types.ts";

/** `codex exec --json`. Its errors carry only text. */
export const codexFormat: StreamFormat = { readRecord, readDiagnostic };

function readRecord(record: Json): AgentEvent[] {
  switch (record.type) {
    case "thread.started":
      return conversationEvents(record.thread_id);
    case "item.started":
      return startItem(asObject(record.item));
    case "item.completed":
      return completeItem(asObject(record.item));
    case "error":
      return [{ kind: "trouble", fault: faultOf(record) }];
    case "turn.failed":
      return [{ kind: "end", fault: faultOf(asObject(record.error)) }];
    case "turn.completed":
      return [totalsOf(asObject(record.usage)), { kind: "end" }];
    default:
      return [];
  }
}

function readDiagnostic(line: string): AgentEvent[] {
  if (/^Error: .*no rollout found/.test(line)) return [trouble("conversation-lost", line)];
  const refusal = /codex_core::tools::router: error=(patch rejected.*)/.exec(line)?.[1];
  return refusal === undefined ? [] : [{ kind: "denied", action: refusal }];
}

function startItem(item: Json): AgentEvent[] {
  const action = describeItem(item);
  return action === undefined
    ? []
    : [{ kind: "tool-start", id: asText(item.id) ?? "", action, command: asText(item.command) }];
}

function completeItem(item: Json): AgentEvent[] {
  if (item.type === "agent_message") return textEvents(item.text);
  if (describeItem(item) === undefined) return [];
  const error = item.status === "failed" ? (asText(item.aggregated_output) ?? "failed") : undefined;
  const refused = item.status === "declined" || (item.type === "file_change" && item.status === "failed");
  return [{ kind: "tool-end", id: asText(item.id) ?? "", error, refused }];
}

/** Undefined for items that are not tool calls, such as a to-do list that stays open all turn. */
function describeItem(item: Json): string | undefined {
  switch (item.type) {
    case "command_execution":
      return `shell ${asText(item.command) ?? ""}`;
    case "file_change":
      return ["edit", ...asObjects(item.changes).map((change) => asText(change.path))].join(" ");
    case "mcp_tool_call":
    case "collab_tool_call":
      return asText(item.tool) ?? "tool";
    case "web_search":
      return `search ${asText(item.query) ?? ""}`;
    default:
      return undefined;
  }
}

function faultOf(error: Json): Fault {
  const message = errorText(error.message);
  const fault = message.startsWith("Reconnecting") ? classifyRetry(message) : classifyError(message);
  return fault.kind === "rate-limited" ? { ...fault, resetsAt: readResetTime(message, new Date()) } : fault;
}

function totalsOf(usage: Json): AgentEvent {
  return {
    kind: "totals",
    usage: {
      inputTokens: asNumber(usage.input_tokens),
      cachedTokens: asNumber(usage.cached_input_tokens),
      outputTokens: asNumber(usage.output_tokens),
    },
  };
}
