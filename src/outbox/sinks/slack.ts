import * as z from "zod";
import type { SinkConfigOf } from "../../config/sink-schema.ts";
import { SECOND } from "../../core/duration.ts";
import type { Environment } from "../../core/secrets.ts";
import type { SendResult, Sink } from "../sink.ts";
import { fitText } from "./chat-text.ts";
import { failureOf, isSuccess, joinUrl, postJson, type Reply } from "./http.ts";
import { readSlack, SLACK_TIMESTAMP } from "./read-slack.ts";
import { findBadVariable, NO_TARGET, withTarget } from "./requirements.ts";

// Slack asks clients to stay within this, and truncates at ten times as much.
const LONGEST_TEXT = 4000;
const THROTTLED = ["ratelimited", "rate_limited"];
const PASSING = ["internal_error", "fatal_error", "service_unavailable", "request_timeout"];

const answer = z.object({ ok: z.boolean(), ts: z.string().optional(), error: z.string().optional() });

export function createSlackSink(config: SinkConfigOf<"slack">, environment: Environment): Sink {
  const { url = "https://slack.com/api", tokenEnv = "SLACK_BOT_TOKEN" } = config;
  return {
    findObstacle: ({ target = config.target }) =>
      target === undefined ? NO_TARGET : findBadVariable(environment, tokenEnv),
    paceOf: ({ target = config.target }) => ({ key: `${target}`, everyMs: SECOND, burst: 1 }),
    readBack: (message, signal) =>
      readSlack({ url, token: environment[tokenEnv] }, withTarget(message, config), signal),
    send(message, signal) {
      const { target = config.target, replyTo, messageId } = message.to;
      const body = {
        channel: target,
        // A thread is named by its first message, so the thread that the message is in comes first.
        thread_ts: [replyTo, messageId].find((id) => SLACK_TIMESTAMP.test(id ?? "")),
        text: escapeText(fitText(message, LONGEST_TEXT, (text) => escapeText(text).length)),
        mrkdwn: false,
        parse: "none",
        link_names: false,
        unfurl_links: false,
        unfurl_media: false,
      };
      return postJson(
        { url: joinUrl(url, "chat.postMessage"), token: environment[tokenEnv], body },
        signal,
        interpret,
      );
    },
  };
}

/** Every mention and link of Slack's is written between angle brackets. */
function escapeText(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Slack reports most errors with status 200. */
function interpret(reply: Reply): SendResult {
  const { ok, ts, error = "the answer is not Slack's" } = answer.safeParse(reply.body).data ?? {};
  if (!isSuccess(reply)) return failureOf(reply, ok === false ? error : undefined);
  if (ok) return { is: "sent", receipt: ts };
  if (![...THROTTLED, ...PASSING].includes(error)) return { is: "refused", reason: error };
  return {
    is: "deferred",
    reason: error,
    retryAfterMs: reply.retryAfterMs,
    mayHaveArrived: PASSING.includes(error),
  };
}
