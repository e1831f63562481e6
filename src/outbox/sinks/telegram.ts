import * as z from "zod";
import type { SinkConfigOf } from "../../config/sink-schema.ts";
import { SECOND } from "../../core/duration.ts";
import type { Environment } from "../../core/secrets.ts";
import type { SendResult, Sink } from "../sink.ts";
import { fitText } from "./chat-text.ts";
import { failureOf, isSuccess, joinUrl, postJson, type Reply } from "./http.ts";
import { readTelegram } from "./read-telegram.ts";
import { findBadVariable, NO_TARGET, withTarget } from "./requirements.ts";

const LONGEST_TEXT = 4096;

const answer = z.object({
  ok: z.boolean(),
  description: z.string().optional(),
  result: z.object({ message_id: z.number() }).optional(),
  parameters: z.object({ retry_after: z.number().optional() }).optional(),
});

export function createTelegramSink(config: SinkConfigOf<"telegram">, environment: Environment): Sink {
  const { url = "https://api.telegram.org", tokenEnv = "TELEGRAM_BOT_TOKEN" } = config;
  return {
    findObstacle: ({ target = config.target }) =>
      target === undefined ? NO_TARGET : findBadVariable(environment, tokenEnv),
    paceOf({ target = config.target }) {
      // One a second in a private chat, whose id is positive; twenty a minute in a group or channel.
      const isPrivate = /^\d+$/.test(`${target}`);
      return { key: `${target}`, everyMs: isPrivate ? SECOND : 3 * SECOND, burst: 1 };
    },
    readBack: (message, signal) =>
      readTelegram(joinUrl(url, `bot${environment[tokenEnv]}`), withTarget(message, config), signal),
    send(message, signal) {
      const { target = config.target, messageId, replyTo } = message.to;
      const answered = [messageId, replyTo].find((id) => /^\d+$/.test(id ?? ""));
      const text = fitText(message, LONGEST_TEXT, ({ length }) => length);
      const body = {
        chat_id: target,
        text,
        // With no parse mode, Telegram still makes mentions, commands and links of plain text, except in a `pre`.
        entities: [{ type: "pre", offset: 0, length: text.length }],
        link_preview_options: { is_disabled: true },
        // A reply lands in the topic of the message that it answers.
        reply_parameters: answered && { message_id: Number(answered), allow_sending_without_reply: true },
        disable_notification: message.kind === "progress",
      };
      return postJson(
        { url: joinUrl(url, `bot${environment[tokenEnv]}/sendMessage`), body },
        signal,
        interpret,
      );
    },
  };
}

function interpret(reply: Reply): SendResult {
  const { ok, description, result, parameters } = answer.safeParse(reply.body).data ?? {};
  if (ok && isSuccess(reply)) return { is: "sent", receipt: result && String(result.message_id) };
  const retryAfterMs =
    parameters?.retry_after === undefined ? reply.retryAfterMs : parameters.retry_after * SECOND;
  return failureOf({ ...reply, retryAfterMs }, description ?? "the answer is not Telegram's");
}
