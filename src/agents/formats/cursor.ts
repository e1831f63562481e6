import {
  type AgentEvent,
  conversationEvents,
  type StreamFormat,
  startTool,
  textEvents,
} from "../stream/events.ts";
import { classifyError, errorText, trouble } from "../stream/faults.ts";
import { asNumber, asObject, asObjects, asText, type Json, sumOf } from "../stream/json.ts";

/** Cursor's `--output-format stream-json`. A failure may show only on stderr. */
export const cursorFormat: StreamFormat = {
  readRecord: (record) => [...conversationEvents(record.session_id), ...readBody(record)],
  readDiagnostic,
};

function readBody(record: Json): AgentEvent[] {
  switch (record.type) {
    case "assistant":
      return asObjects(asObject(record.message).content).flatMap((block) => textEvents(block.text));
    case "tool_call":
      return readToolCall(record);
    case "result":
      return readResult(record);
    default:
      return [];
  }
}

function readToolCall(record: Json): AgentEvent[] {
  const id = asText(record.call_id) ?? "";
  // The tool's name is a key: {"shellToolCall": {"args": …, "result": …}}.
  const calls = asObject(record.tool_call);
  const key = Object.keys(calls).find((name) => name.endsWith("ToolCall")) ?? "function";
  const call = asObject(calls[key]);
  const name = call.name ?? key.replace("ToolCall", "");
  if (record.subtype === "started") return [startTool(id, name, call.args)];
  const { rejected, permissionDenied } = asObject(call.result);
  return [{ kind: "tool-end", id, refused: (rejected ?? permissionDenied) !== undefined }];
}

function readResult(record: Json): AgentEvent[] {
  const tokens = asObject(record.usage);
  const spent: AgentEvent = {
    kind: "spent",
    usage: {
      inputTokens: sumOf(tokens.inputTokens, tokens.cacheReadTokens, tokens.cacheWriteTokens),
      cachedTokens: asNumber(tokens.cacheReadTokens),
      outputTokens: asNumber(tokens.outputTokens),
    },
  };
  if (record.is_error !== true && record.subtype !== "error") {
    return [spent, ...textEvents(record.result), { kind: "end" }];
  }
  // `result` holds the model's own words, so only `error` is classified.
  const error = asText(record.error);
  const message = error ?? errorText(record.result);
  return [spent, { kind: "end", fault: { ...classifyError(error ?? ""), message } }];
}

function readDiagnostic(line: string): AgentEvent[] {
  if (!/^\W*(\w*Error:|Warning: The provided API key)/.test(line)) return [];
  if (/(chat|session|conversation).* not found/i.test(line)) return [trouble("conversation-lost", line)];
  const fault = classifyError(line);
  return fault.kind === "agent-crash" ? [] : [{ kind: "trouble", fault }];
}
