import { asObjects, type Json } from "../../../src/agents/stream/json.ts";
import {
  type Answer,
  allText,
  type ErrorResponse,
  limitResetSeconds,
  type ModelApi,
  type ModelError,
  TOKENS_PER_REPLY,
} from "./types.ts";

/** The Responses API. */
export const openai: ModelApi = {
  path: /\/responses$/,
  read(body) {
    const items = asObjects(body.input);
    // Tools may be declared in an input item, and may be grouped in namespaces.
    const declared = [body, ...items].flatMap((holder) => asObjects(holder.tools));
    const tools = declared.flatMap((tool) => [tool, ...asObjects(tool.tools)]);
    return {
      text: allText(items.filter((item) => item.tools === undefined && item.role !== "developer")),
      toolResults: items.filter((item) => String(item.type).endsWith("_call_output")).length,
      toolNames: tools.map((tool) => String(tool.name ?? tool.type)),
      model: String(body.model),
    };
  },
  stream: (answer) => [
    { type: "response.created", response: { id: `resp_${answer.id}` } },
    { type: "response.output_item.done", output_index: 0, item: itemOf(answer) },
    { type: "response.completed", response: whole(answer) },
  ],
  whole,
  error,
};

function itemOf(answer: Answer): Json {
  if ("text" in answer) {
    const content = [{ type: "output_text", text: answer.text }];
    return { type: "message", id: `msg_${answer.id}`, role: "assistant", content };
  }
  const { name, input } = answer.call;
  const call = { name, call_id: `call_${answer.id}` };
  if (typeof input === "string") return { type: "custom_tool_call", ...call, input };
  return { type: "function_call", ...call, arguments: JSON.stringify(input) };
}

function whole(answer: Answer): Json {
  const { input, cached, output } = TOKENS_PER_REPLY;
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cached },
    output_tokens: output,
    total_tokens: input + output,
  };
  return { id: `resp_${answer.id}`, status: "completed", output: [itemOf(answer)], usage };
}

function failure(status: number, type: string, message: string, details: Json = {}): ErrorResponse {
  return { status, body: { error: { type, code: type, message, ...details } } };
}

function error(kind: ModelError): ErrorResponse {
  switch (kind) {
    case "bad-key":
      return failure(401, "invalid_api_key", "Incorrect API key provided.");
    case "rate-limit":
      return {
        ...failure(429, "rate_limit_exceeded", "Rate limit reached."),
        headers: { "retry-after": "1" },
      };
    case "usage-limit":
      return failure(429, "usage_limit_reached", "Usage limit reached.", { resets_at: limitResetSeconds() });
    case "no-credit":
      return failure(429, "insufficient_quota", "The quota is used up.");
    case "server":
      return failure(500, "server_error", "Internal server error");
  }
}
