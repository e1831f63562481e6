import { sha256 } from "../../core/digest.ts";
import { oneLine, printable } from "../../core/text.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Destination } from "../../outbox/notice.ts";
import { readDelivery } from "../../outbox/outbox-queries.ts";
import type { Route, Router } from "../../outbox/router.ts";
import type { MessageRef, Reading } from "../../outbox/sink.ts";
import { isFittedFrom } from "../../outbox/sinks/chat-text.ts";

interface ProvedMessage {
  is: "proved";
  /** The first when the channel gave back the same text; the second when the text is known only from the outbox. */
  class: "live-requeried-message" | "content-bound-store-row";
  /** Whether the channel has just confirmed that the message is there. Absent a way to ask, `limit` says why. */
  isConfirmed: boolean;
  limit?: string;
  text: string;
  sha256: string;
  /** The channel's id for whoever wrote it, where it gives one. */
  author?: string;
  /** By the channel's clock, for a message that Pawl did not send. */
  sentAt?: number;
}

/** `unknown` may pass, as an outage does. None of the three is proof. */
type Requeried = ProvedMessage | { is: "gone" | "changed" | "unknown"; reason: string };

const GONE: Requeried = { is: "gone", reason: "The channel no longer has the message." };

/** Asks the channel again about a notice that the outbox sent. `id` is its delivery's. */
export async function requerySent(journal: Journal, router: Router, id: string): Promise<Requeried> {
  const delivery = readDelivery(journal, id);
  if (delivery === undefined) return { is: "gone", reason: `The outbox has no notice ${id}.` };
  if (delivery.state !== "sent") {
    const reason = [`The notice is ${delivery.state}`, delivery.reason].filter(Boolean).join(": ");
    return { is: "unknown", reason };
  }

  const { text } = delivery.notice;
  const stored = { is: "proved", class: "content-bound-store-row", text, sha256: sha256(text) } as const;
  const route = await router.findFor(delivery);
  // The receipt stands where this process lacks the sink, as it does a --notify-command.
  if ("fix" in route) return { ...stored, isConfirmed: false, limit: route.message };

  const reading = await readBack(router, route, delivery);
  if (reading.is === "gone") return GONE;
  if (reading.is === "unreachable") return { is: "unknown", reason: reading.reason };
  if (reading.is === "unsupported") return { ...stored, isConfirmed: false, limit: reading.reason };

  const found = { ...stored, isConfirmed: true, author: reading.author };
  if (reading.text === undefined) return found;
  if (isFittedFrom(reading.text, router.mask(printable(text))))
    return { ...found, class: "live-requeried-message" };
  return reading.mayBeReformatted
    ? found
    : { is: "changed", reason: "The channel has another text for the message." };
}

/** Fetches a message that somebody else wrote. Only the channel's own copy of the text counts. */
export async function requeryReceived(
  router: Router,
  origin: Destination & { messageId: string },
): Promise<Requeried> {
  const { messageId, ...to } = origin;
  const route = router.find(to);
  if ("fix" in route) return { is: "unknown", reason: route.message };

  const reading = await readBack(router, route, { to, receipt: messageId });
  if (reading.is === "gone") return GONE;
  if (reading.is !== "found") return { is: "unknown", reason: reading.reason };
  const { text, author, sentAt } = reading;
  if (text === undefined) return { is: "unknown", reason: "The channel does not give the message's text." };
  return {
    is: "proved",
    class: "live-requeried-message",
    isConfirmed: true,
    text,
    sha256: sha256(text),
    author,
    sentAt,
  };
}

async function readBack(router: Router, { sink, timeoutMs }: Route, message: MessageRef): Promise<Reading> {
  const { id, to, receipt } = message;
  const reading = await sink.readBack({ id, to, receipt }, AbortSignal.timeout(timeoutMs));
  return "reason" in reading
    ? { ...reading, reason: oneLine(router.mask(printable(reading.reason)), 300) }
    : reading;
}
