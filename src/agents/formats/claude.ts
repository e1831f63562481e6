import { addUsage, type Usage } from "../../core/usage.ts";
import {
  type AgentEvent,
  conversationEvents,
  describeTool,
  type StreamFormat,
  startTool,
  textEvents,
} from "../stream/events.ts";
import { classifyError, classifyRetry, errorText, withWait } from "../stream/faults.ts";
import { asNumber, asObject, asObjects, asText, asTexts, type Json, sumOf } from "../stream/json.ts";
import type { Fault } from "../types.ts";

/** Claude Code's `--output-format stream-json`. */
export const claudeFormat: StreamFormat = {
  readRecord: (record) => [...conversationEvents(record.session_id), ...readBody(record)],
};

const ERROR_KINDS = new Map<unknown, Fault["kind"]>([
  ["authentication_failed", "auth"],
  ["billing_error", "auth"],
  ["no_credential", "auth"],
  ["rate_limit", "rate-limited"],
  ["usage_limit_reached", "rate-limited"],
  ["server_error", "provider-unavailable"],
  ["budget_exhausted", "budget"],
  ["error_max_budget_usd", "budget"],
  ["resume_target_not_found", "conversation-lost"],
]);

function readBody(record: Json): AgentEvent[] {
  switch (record.type) {
    case "system":
      return readSystem(record);
    case "assistant":
      return readAssistant(record);
    case "user":
      return blocksOf(record).flatMap(readToolResult);
    case "rate_limit_event":
      return readLimit(asObject(record.rate_limit_info));
    case "result":
      return readResult(record);
    default:
      return [];
  }
}

function readSystem(record: Json): AgentEvent[] {
  // A finished background task starts another turn, with an `init` and a `result` of its own.
  if (record.subtype === "init") return [{ kind: "begin" }];
  if (record.subtype !== "api_retry") return [];
  const message = `The provider failed: ${asText(record.error) ?? "unknown"}.`;
  const fault = namedFault(message, record.error) ?? classifyRetry(message, record.error_status);
  return [{ kind: "trouble", fault: withWait(fault, asNumber(record.retry_delay_ms)) }];
}

function readAssistant(record: Json): AgentEvent[] {
  const blocks = blocksOf(record);
  if (asText(record.error) !== undefined) {
    const message = asText(blocks[0]?.text) ?? "The provider failed.";
    const fault = namedFault(message, record.error) ?? classifyError(message, record.api_error_status);
    return [{ kind: "trouble", fault }];
  }
  const { id, usage } = asObject(record.message);
  const fromSubagent = asText(record.parent_tool_use_id) !== undefined;
  return [
    { kind: "spending", id: asText(id) ?? "", usage: requestTokens(asObject(usage)) },
    ...blocks.flatMap((block): AgentEvent[] => {
      if (block.type !== "tool_use") return fromSubagent ? [] : textEvents(block.text);
      return [startTool(asText(block.id) ?? "", block.name, block.input)];
    }),
  ];
}

function readToolResult(block: Json): AgentEvent[] {
  if (block.type !== "tool_result") return [];
  const error = block.is_error === true ? (asText(block.content) ?? "failed") : undefined;
  const refused = /^Permission to use .* has been denied/s.test(error ?? "");
  return [{ kind: "tool-end", id: asText(block.tool_use_id) ?? "", error, refused }];
}

function readLimit(limit: Json): AgentEvent[] {
  // With paid overage, requests go on although the plan's limit rejects them.
  if (limit.status !== "rejected" || limit.isUsingOverage === true) return [];
  const seconds = asNumber(limit.resetsAt);
  const resetsAt = seconds === undefined ? undefined : seconds * 1000;
  return [
    { kind: "trouble", fault: { kind: "rate-limited", message: "The usage limit is reached.", resetsAt } },
  ];
}

function readResult(record: Json): AgentEvent[] {
  const fault = faultOfResult(record);
  const denials = asObjects(record.permission_denials).map(
    (denial): AgentEvent => ({ kind: "denied", action: describeTool(denial.tool_name, denial.tool_input) }),
  );
  return [
    ...denials,
    ...(fault === undefined ? textEvents(record.result) : []),
    { kind: "spent", usage: resultTokens(record) },
    { kind: "totals", usage: { costUsd: asNumber(record.total_cost_usd) } },
    { kind: "end", fault },
  ];
}

function faultOfResult(record: Json): Fault | undefined {
  // A failed API call has the subtype "success", so `is_error` is what counts.
  if (record.is_error !== true && asText(record.subtype)?.startsWith("error") !== true) return undefined;
  const message = asText(record.result) ?? errorText(asTexts(record.errors)[0]);
  const names = [record.startup_failure_reason, record.api_error, record.terminal_reason, record.subtype];
  const named = namedFault(message, ...names);
  if (named !== undefined) return named;
  // Unless the API failed, `result` may be the model's own words.
  const fromApi = record.terminal_reason === "api_error";
  return { ...classifyError(fromApi ? message : "", record.api_error_status), message };
}

function namedFault(message: string, ...names: unknown[]): Fault | undefined {
  const kind = names.map((name) => ERROR_KINDS.get(name)).find((known) => known !== undefined);
  return kind === undefined ? undefined : { kind, message };
}

function blocksOf(record: Json): Json[] {
  return asObjects(asObject(record.message).content);
}

function requestTokens(usage: Json): Usage {
  return {
    inputTokens: sumOf(usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens),
    cachedTokens: asNumber(usage.cache_read_input_tokens),
    outputTokens: asNumber(usage.output_tokens),
  };
}

/** The count by model includes subagents, which `usage` leaves out. */
function resultTokens(record: Json): Usage {
  const models = asObjects(Object.values(asObject(record.model_usage_since_last_result)));
  if (models.length === 0) return requestTokens(asObject(record.usage));
  return models
    .map((model) => ({
      inputTokens: sumOf(model.inputTokens, model.cacheReadInputTokens, model.cacheCreationInputTokens),
      cachedTokens: asNumber(model.cacheReadInputTokens),
      outputTokens: asNumber(model.outputTokens),
    }))
    .reduce<Usage>(addUsage, {});
}
