import type { Json } from "../../../src/agents/stream/json.ts";

export type ModelError = "bad-key" | "rate-limit" | "usage-limit" | "no-credit" | "server";

/** One reply of the model. A relative path is inside the agent's workspace. */
export type Step =
  | { write: string; content: string }
  | { shell: string }
  | { call: ToolCall }
  | { text: string }
  | { error: ModelError }
  | { hang: true };

/** A request for the agent's next move. Side requests, such as for a title, never reach a test. */
export interface ModelRequest {
  /** Every message so far as one text: prompts, replies, tool calls and their results. No system prompt. */
  text: string;
  /** How many tool results the conversation holds. */
  toolResults: number;
  toolNames: string[];
  model: string;
  /** The whole request, with its system prompt. */
  body?: Json;
}

export type Reply = (request: ModelRequest) => Step | Promise<Step>;

export interface ToolCall {
  name: string;
  /** A string for a tool that takes free text. */
  input: Json | string;
}

/** What the model says, before an API gives it a shape. */
export type Answer = { id: string } & ({ text: string } | { call: ToolCall });

export interface ErrorResponse {
  status: number;
  body: Json;
  headers?: Record<string, string>;
}

/** One vendor's wire format. The error bodies imitate the vendor's. */
export interface ModelApi {
  path: RegExp;
  read(body: Json, path: string): ModelRequest;
  /** The server-sent events of an answer. */
  stream(answer: Answer, model: string): Json[];
  /** The answer as one body, for a request that does not stream. */
  whole(answer: Answer, model: string): Json;
  error(error: ModelError): ErrorResponse;
}

/** What every reply claims to have used. The input includes the cached part. */
export const TOKENS_PER_REPLY = { input: 900, cached: 300, output: 40 };

/** How far away the reset of a `usage-limit` is. */
export const LIMIT_SECONDS = 2 * 3600;

export function limitResetSeconds(): number {
  return Math.floor(Date.now() / 1000) + LIMIT_SECONDS;
}

/** Every string inside a value, a line each. */
export function allText(value: unknown): string {
  if (typeof value === "string") return value;
  if (typeof value !== "object" || value === null) return "";
  return Object.values(value)
    .map(allText)
    .filter((text) => text !== "")
    .join("\n");
}
