import { asObjects, type Json } from "../../../src/agents/stream/json.ts";
import {
  type Answer,
  allText,
  type ErrorResponse,
  LIMIT_SECONDS,
  limitResetSeconds,
  type ModelApi,
  type ModelError,
  TOKENS_PER_REPLY,
} from "./types.ts";

/** The Messages API. */
export const anthropic: ModelApi = {
  path: /\/messages$/,
  read(body) {
    const blocks = asObjects(body.messages).flatMap((message) => asObjects(message.content));
    return {
      text: allText(body.messages),
      toolResults: blocks.filter((block) => block.type === "tool_result").length,
      toolNames: asObjects(body.tools).map((tool) => String(tool.name)),
      model: String(body.model),
    };
  },
  stream,
  whole,
  error,
};

const USAGE = {
  input_tokens: TOKENS_PER_REPLY.input - TOKENS_PER_REPLY.cached,
  cache_read_input_tokens: TOKENS_PER_REPLY.cached,
  cache_creation_input_tokens: 0,
  output_tokens: TOKENS_PER_REPLY.output,
};

function blockOf(answer: Answer): Json {
  if ("text" in answer) return { type: "text", text: answer.text };
  return { type: "tool_use", id: `toolu_${answer.id}`, ...answer.call };
}

function whole(answer: Answer, model: string): Json {
  return {
    id: `msg_${answer.id}`,
    type: "message",
    role: "assistant",
    model,
    content: [blockOf(answer)],
    stop_reason: "text" in answer ? "end_turn" : "tool_use",
    usage: USAGE,
  };
}

function stream(answer: Answer, model: string): Json[] {
  const message = whole(answer, model);
  const [empty, delta] =
    "text" in answer
      ? [{ text: "" }, { type: "text_delta", text: answer.text }]
      : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(answer.call.input) }];
  const opening = { ...message, content: [], stop_reason: null, usage: { ...USAGE, output_tokens: 1 } };
  return [
    { type: "message_start", message: opening },
    { type: "content_block_start", index: 0, content_block: { ...blockOf(answer), ...empty } },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: message.stop_reason }, usage: USAGE },
    { type: "message_stop" },
  ];
}

function failure(status: number, type: string, message: string): ErrorResponse {
  return { status, body: { type: "error", error: { type, message } } };
}

function error(kind: ModelError): ErrorResponse {
  switch (kind) {
    case "bad-key":
      return failure(401, "authentication_error", "invalid x-api-key");
    case "rate-limit":
      return { ...failure(429, "rate_limit_error", "Rate limit exceeded."), headers: { "retry-after": "1" } };
    case "usage-limit":
      return {
        ...failure(429, "rate_limit_error", "The account's rate limit is used up."),
        headers: {
          "retry-after": String(LIMIT_SECONDS),
          "anthropic-ratelimit-unified-status": "rejected",
          "anthropic-ratelimit-unified-representative-claim": "five_hour",
          "anthropic-ratelimit-unified-reset": String(limitResetSeconds()),
        },
      };
    case "no-credit":
      return failure(400, "invalid_request_error", "Your credit balance is too low.");
    case "server":
      return failure(500, "api_error", "Internal server error");
  }
}
