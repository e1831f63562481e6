import * as z from "zod";
import { SECOND } from "../../core/duration.ts";
import type { Reading } from "../sink.ts";
import { askJson, joinUrl, type Reply } from "./http.ts";
import type { ChatMessage } from "./requirements.ts";

export const SLACK_TIMESTAMP = /^\d+\.\d+$/;

// A token that may only write, or a target that is a channel's name and not its id.
const UNREADABLE = ["missing_scope", "not_in_channel", "not_allowed_token_type", "channel_not_found"];

const posted = z.object({
  ts: z.string(),
  text: z.string().default(""),
  user: z.string().optional(),
  subtype: z.string().optional(),
  edited: z.unknown().optional(),
});
const answer = z.object({
  ok: z.boolean(),
  error: z.string().optional(),
  messages: z.array(posted).optional(),
});

export function readSlack(
  { url, token }: { url: string; token?: string },
  { target, receipt, thread = "" }: ChatMessage,
  signal: AbortSignal,
): Promise<Reading> {
  const query = new URLSearchParams({ channel: target, oldest: receipt, latest: receipt, inclusive: "true" });
  // A channel's history leaves out the replies in its threads.
  const isReply = SLACK_TIMESTAMP.test(thread);
  if (isReply) query.set("ts", thread);
  const request = { url: joinUrl(url, `conversations.${isReply ? "replies" : "history"}?${query}`), token };
  return askJson(request, signal, (reply) => interpret(reply, receipt));
}

function interpret({ status, body }: Reply, receipt: string): Reading {
  const { ok, error = `HTTP ${status}`, messages } = answer.safeParse(body).data ?? {};
  if (error === "thread_not_found") return { is: "gone" };
  if (UNREADABLE.includes(error)) return { is: "unsupported", reason: `Slack answered ${error}` };
  if (!ok || messages === undefined) return { is: "unreachable", reason: error };

  const message = messages.find(({ ts, subtype }) => ts === receipt && subtype !== "tombstone");
  if (message === undefined) return { is: "gone" };
  return {
    is: "found",
    text: message.text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&"),
    author: message.user,
    sentAt: Number(receipt) * SECOND,
    // Slack stores links and emoji in markup of its own, and marks a text that somebody changed.
    mayBeReformatted: message.edited === undefined,
  };
}
