import { type AgentEvent, conversationEvents, type StreamFormat, textEvents } from "../stream/events.ts";
import { classifyError, errorText, trouble } from "../stream/faults.ts";
import { asNumber, asObject, asText, type Json } from "../stream/json.ts";

/** What Pawl's bridge prints of an ACP conversation: see `BridgeRecord`. */
export const acpFormat: StreamFormat = { readRecord };

const AUTH_REQUIRED = -32000;

function readRecord(record: Json): AgentEvent[] {
  const message = errorText(record.message);
  switch (record.type) {
    case "session":
      return conversationEvents(record.sessionId);
    case "update":
      return readUpdate(asObject(record.update));
    case "denied":
      return [{ kind: "denied", action: asText(record.title) ?? "tool" }];
    case "lost":
      return [trouble("conversation-lost", message)];
    case "error": {
      // Agents differ: the code may be the protocol's, an HTTP status, or say nothing.
      const status = record.code === AUTH_REQUIRED ? 401 : record.code;
      return [{ kind: "end", fault: classifyError(message, status) }];
    }
    case "result":
      return [readResult(asText(record.stopReason))];
    default:
      return [];
  }
}

function readResult(stopReason: string | undefined): AgentEvent {
  if (stopReason === "end_turn") return { kind: "end" };
  return { kind: "end", fault: { kind: "agent-crash", message: `The agent stopped early: ${stopReason}.` } };
}

function readUpdate(update: Json): AgentEvent[] {
  switch (update.sessionUpdate) {
    case "agent_message_chunk":
      return textEvents(asObject(update.content).text, true);
    case "tool_call":
    case "tool_call_update":
      return readToolCall(update);
    case "usage_update": {
      // Only cost is taken. Agents disagree on what their token counts cover.
      const { amount, currency } = asObject(update.cost);
      return currency === "USD" ? [{ kind: "totals", usage: { costUsd: asNumber(amount) } }] : [];
    }
    default:
      return [];
  }
}

function readToolCall(call: Json): AgentEvent[] {
  const id = asText(call.toolCallId) ?? "";
  const events: AgentEvent[] = [];
  if (call.sessionUpdate === "tool_call")
    events.push({ kind: "tool-start", id, action: asText(call.title) ?? "tool", command: commandOf(call) });
  if (call.sessionUpdate === "tool_call_update" && call.status === "in_progress")
    events.push({ kind: "tool-command", id, command: commandOf(call) });
  if (call.status === "completed") events.push({ kind: "tool-end", id });
  if (call.status === "failed") events.push({ kind: "tool-end", id, error: asText(call.title) ?? "tool" });
  return events;
}

/** The protocol has no field for it: agents put it in the call's input, or else in its title. */
function commandOf(call: Json): string | undefined {
  if (call.kind !== "execute") return undefined;
  return asText(asObject(call.rawInput).command) ?? asText(call.title);
}
