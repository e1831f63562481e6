import {
  type AgentEvent,
  conversationEvents,
  type StreamFormat,
  startTool,
  textEvents,
} from "../stream/events.ts";
import { classifyError, errorText, trouble, withWait } from "../stream/faults.ts";
import { asNumber, asObject, asText, type Json, sumOf } from "../stream/json.ts";

/** `opencode run --format json`. It has no terminal record: a step that calls no tool is the last. */
export const opencodeFormat: StreamFormat = {
  readRecord: (record) => [...conversationEvents(record.sessionID), ...readBody(record)],
  readDiagnostic,
};

/** A tool call is reported only once it is over, so the whole step counts as one. */
const STEP = "step";

function readBody(record: Json): AgentEvent[] {
  const part = asObject(record.part);
  switch (record.type) {
    case "step_start":
      return [{ kind: "begin" }, { kind: "tool-start", id: STEP }];
    case "text":
      return textEvents(part.text);
    case "tool_use":
      return readToolUse(part);
    case "step_finish":
      return finishStep(part);
    case "error":
      return [readError(asObject(record.error))];
    default:
      return [];
  }
}

function readToolUse(part: Json): AgentEvent[] {
  const id = asText(part.callID) ?? "";
  const state = asObject(part.state);
  const error = asText(state.error);
  const refused = /^The user (rejected permission|has specified a rule)/.test(error ?? "");
  return [startTool(id, part.tool, state.input), { kind: "tool-end", id, error, refused }];
}

function finishStep(part: Json): AgentEvent[] {
  const tokens = asObject(part.tokens);
  const cache = asObject(tokens.cache);
  const usage = {
    costUsd: asNumber(part.cost),
    inputTokens: sumOf(tokens.input, cache.read, cache.write),
    cachedTokens: asNumber(cache.read),
    outputTokens: sumOf(tokens.output, tokens.reasoning),
  };
  return [
    { kind: "spent", usage },
    part.reason === "stop" ? { kind: "end" } : { kind: "tool-end", id: STEP },
  ];
}

function readError(error: Json): AgentEvent {
  const data = asObject(error.data);
  const message = asText(data.message) ?? errorText(error.name);
  if (error.name === "ProviderAuthError") return { kind: "end", fault: { kind: "auth", message } };
  const waitSeconds = Number(asObject(data.responseHeaders)["retry-after"]);
  return { kind: "end", fault: withWait(classifyError(message, data.statusCode), waitSeconds * 1000) };
}

function readDiagnostic(line: string): AgentEvent[] {
  if (line.startsWith("Error: Session not found")) return [trouble("conversation-lost", line)];
  // `small` requests are asides, such as for a summary.
  const error = /level=ERROR .*message="stream error" .*small=false .*error\.error="(.*)"/.exec(line)?.[1];
  return error === undefined ? [] : [{ kind: "trouble", fault: classifyError(error) }];
}
