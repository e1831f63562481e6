import * as z from "zod";
import { SECOND } from "../../core/duration.ts";
import type { Reading } from "../sink.ts";
import { askJson, isSuccess, joinUrl, type Reply } from "./http.ts";
import type { ChatMessage } from "./requirements.ts";

const cached = z.object({ id: z.string(), time: z.number(), message: z.string() });

export function readNtfy(
  { url, token }: { url: string; token?: string },
  { target, receipt }: ChatMessage,
  signal: AbortSignal,
): Promise<Reading> {
  // The answer is one line of JSON for each message, so with this filter it is one document or nothing.
  const query = new URLSearchParams({ poll: "1", id: receipt });
  const request = { url: joinUrl(url, `${target}/json?${query}`), token };
  return askJson(request, signal, (reply) => interpret(reply, receipt));
}

function interpret(reply: Reply, receipt: string): Reading {
  if (reply.status === 403) return { is: "unsupported", reason: "The token may not read the topic" };
  if (!isSuccess(reply)) return { is: "unreachable", reason: `HTTP ${reply.status}` };
  const found = cached.safeParse(reply.body).data;
  if (found?.id === receipt) return { is: "found", text: found.message, sentAt: found.time * SECOND };
  // A server keeps messages for twelve hours by default, so absence is no sign of deletion.
  return { is: "unsupported", reason: "The message is not in the server's cache" };
}
