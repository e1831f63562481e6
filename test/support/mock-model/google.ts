import { asObjects, type Json } from "../../../src/agents/stream/json.ts";
import {
  type Answer,
  allText,
  type ErrorResponse,
  type ModelApi,
  type ModelError,
  TOKENS_PER_REPLY,
} from "./types.ts";

/** The Gemini API. */
export const google: ModelApi = {
  path: /generateContent$/i,
  read(body, path) {
    const parts = asObjects(body.contents).flatMap((content) => asObjects(content.parts));
    const tools = asObjects(body.tools).flatMap((group) => asObjects(group.functionDeclarations));
    return {
      text: allText(parts),
      toolResults: parts.filter((part) => part.functionResponse !== undefined).length,
      toolNames: tools.map((tool) => String(tool.name)),
      model: /models\/([^:]+)/.exec(path)?.[1] ?? "",
    };
  },
  stream: (answer) => [whole(answer)],
  whole,
  error,
};

function whole(answer: Answer): Json {
  const part =
    "text" in answer
      ? { text: answer.text }
      : { functionCall: { name: answer.call.name, args: answer.call.input } };
  const { input, cached, output } = TOKENS_PER_REPLY;
  return {
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: {
      promptTokenCount: input,
      cachedContentTokenCount: cached,
      candidatesTokenCount: output,
      totalTokenCount: input + output,
    },
  };
}

function failure(code: number, status: string, message: string, details: Json[] = []): ErrorResponse {
  return { status: code, body: { error: { code, status, message, details } } };
}

function error(kind: ModelError): ErrorResponse {
  switch (kind) {
    case "bad-key":
      return failure(400, "INVALID_ARGUMENT", "API key not valid.");
    case "rate-limit":
      return failure(429, "RESOURCE_EXHAUSTED", "Resource exhausted.", [
        { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "1s" },
      ]);
    case "usage-limit":
      return failure(429, "RESOURCE_EXHAUSTED", "The quota is used up.", [
        {
          "@type": "type.googleapis.com/google.rpc.QuotaFailure",
          violations: [{ quotaId: "RequestsPerDay" }],
        },
      ]);
    case "no-credit":
      return failure(403, "PERMISSION_DENIED", "Billing is not enabled for this API key.");
    case "server":
      return failure(500, "INTERNAL", "Internal error encountered.");
  }
}
