import * as z from "zod";
import type { Reading } from "../sink.ts";
import { askJson, joinUrl, type Reply } from "./http.ts";
import type { ChatMessage } from "./requirements.ts";

const answer = z.object({ ok: z.boolean(), description: z.string().default("") });

/**
 * The Bot API cannot fetch a message. Forwarding or copying one posts to a chat, `getUpdates` breaks another
 * reader's long poll, and `editMessageText` overwrites a text that differs. Clearing the keyboard of a message
 * that has none changes nothing, and its refusal tells whether the message is there, but not what it says.
 */
export async function readTelegram(bot: string, message: ChatMessage, signal: AbortSignal): Promise<Reading> {
  // Another program's message under the same token may have a keyboard, which this would clear.
  if (!message.isOwn) return { is: "unsupported", reason: "Telegram lets no bot fetch a message by its id" };
  const body = { chat_id: message.target, message_id: Number(message.receipt) };
  return askJson({ url: joinUrl(bot, "editMessageReplyMarkup"), body }, signal, interpret);
}

function interpret({ status, body }: Reply): Reading {
  const { ok, description = "the answer is not Telegram's" } = answer.safeParse(body).data ?? {};
  if (ok || (status === 400 && /message is not modified/i.test(description))) return { is: "found" };
  if (status === 400 && /message to edit not found|MESSAGE_ID_INVALID/i.test(description))
    return { is: "gone" };
  return { is: "unreachable", reason: `HTTP ${status}: ${description}` };
}
