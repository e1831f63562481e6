import { digestOf } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import { formatIso } from "../../core/time.ts";
import type { Journal } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";
import {
  type Delivery,
  type Destination,
  describeDestination,
  laneOf,
  type Notice,
} from "../../outbox/notice.ts";
import { readDelivery } from "../../outbox/outbox-queries.ts";
import { deliveryIdOf, queueNotices } from "../../outbox/queue-notices.ts";
import type { Router } from "../../outbox/router.ts";
import type { Authority } from "../authority.ts";
import { scopeOf } from "../ledger/window.ts";
import { identifyMachine } from "../machine.ts";
import {
  type Episode,
  type EpisodeEvent,
  isMessageUsed,
  listEpisodes,
  REMEDIATION_STREAM,
  type Resolution,
  readEpisode,
} from "./episode-store.ts";
import { findMismatch, headingOf } from "./match-remedy.ts";
import { requeryReceived, requerySent } from "./requery-message.ts";

interface RemediationSite extends Authority {
  router: Router;
  /** Has the outbox send what is due for the window. */
  deliver(): Promise<unknown>;
}

/** Words for Pawl to post, or a message that is in the channel already. */
export type Remedial = { channel?: string } & ({ text: string } | { messageId: string });

/** By its instance's id, or by its duty's: then the oldest open one. */
export function findEpisode(journal: Journal, window: string, obligation: string): Episode {
  const named = listEpisodes(journal, window).filter((each) =>
    [each.obligation, each.obligation.split("@")[0], each.id].includes(obligation),
  );
  const episode = named.find(({ resolution }) => resolution === undefined) ?? named.at(-1);
  if (episode !== undefined) return episode;
  const message = `Window ${window} has no remediation episode for "${obligation}".`;
  throw new InputError(
    { message, fix: "Run `pawl window remediation list` for those that it has." },
    "not-found",
  );
}

/** Resolves an episode, once, on a message that its channel has just confirmed. */
export async function resolveEpisode(
  site: RemediationSite,
  episode: Episode,
  remedial: Remedial,
): Promise<Episode> {
  const { journal, router } = site;
  refuseIfResolved(episode);
  const to = chooseChannel(episode, remedial.channel);
  const own =
    "text" in remedial
      ? await post(site, episode, to, remedial.text)
      : findSent(journal, to, remedial.messageId);
  const messageId = "text" in remedial ? "" : remedial.messageId;
  const found = own
    ? await requerySent(journal, router, own.id)
    : await requeryReceived(router, { ...to, messageId });

  if (found.is !== "proved") throw refusal(episode, `The message cannot be confirmed: ${found.reason}`);
  if (!found.isConfirmed) {
    const fix = "Let the sink be read, as docs/liveness.md describes, then run this again.";
    throw new InputError(
      { message: `The channel cannot confirm the message: ${found.limit}.`, fix },
      "refused",
    );
  }
  const mismatch = findMismatch(episode, found.text, own?.queuedAt ?? found.sentAt);
  if (mismatch !== undefined) throw refusal(episode, mismatch);

  const message = `${describeDestination(to)} ${own?.receipt ?? own?.id ?? messageId}`;
  return record(site, episode, {
    class: found.class,
    message,
    sha256: found.sha256,
    machine: identifyMachine(site.places).id,
  });
}

function chooseChannel({ destinations, obligation }: Episode, name: string | undefined): Destination {
  const to = destinations.find(
    (each) => name === undefined || [each.channel, describeDestination(each)].includes(name),
  );
  if (to !== undefined) return to;
  const known = destinations.map(describeDestination).join(", ");
  const problem =
    known === ""
      ? {
          message: `${obligation} has no channel.`,
          fix: "Add a sink to the config's `notify`, then run this again.",
        }
      : { message: `"${name}" is not a channel of ${obligation}.`, fix: `Use one of: ${known}.` };
  throw new InputError(problem, "refused");
}

/** The same words are posted once, however often this is tried. */
async function post(
  site: RemediationSite,
  episode: Episode,
  to: Destination,
  words: string,
): Promise<Pick<Delivery, "id" | "queuedAt" | "receipt">> {
  const text = `${headingOf(episode)} ${words}`;
  const queuedAt = site.now();
  const mismatch = findMismatch(episode, text, queuedAt);
  if (mismatch !== undefined) throw refusal(episode, mismatch);

  site.router.require(to);
  const notice: Notice = {
    key: `remedy:${digestOf([text])}`,
    scope: scopeOf(episode.window),
    kind: "status",
    text,
  };
  queueNotices(site.journal, { destinations: [to] }, [notice], queuedAt);
  await site.deliver();
  const id = deliveryIdOf(notice, to);
  return readDelivery(site.journal, id) ?? { id, queuedAt };
}

function findSent(journal: Journal, to: Destination, messageId: string): Delivery | undefined {
  const query =
    "SELECT record FROM notices WHERE state = 'sent' AND lane = ? AND ? IN (id, record ->> 'receipt')";
  return readRecords<Delivery>(journal, query, laneOf(to), messageId)[0];
}

function record({ journal, now }: Authority, episode: Episode, resolution: Resolution): Episode {
  return journal.transaction(() => {
    // Another caller may have been first while the channel was asked.
    refuseIfResolved(readEpisode(journal, episode.id) ?? episode);
    if (isMessageUsed(journal, resolution.message))
      throw refusal(episode, "The message has resolved another episode.");
    const at = now();
    journal.append<EpisodeEvent>(
      REMEDIATION_STREAM,
      [{ type: "episode.resolved", id: episode.id, resolution }],
      at,
    );
    return { ...episode, resolution: { ...resolution, at } };
  });
}

function refuseIfResolved({ obligation, resolution }: Episode): void {
  if (resolution === undefined) return;
  const message = `The episode of ${obligation} was resolved at ${formatIso(resolution.at)}.`;
  throw new InputError({ message, fix: "Nothing is left to do." }, "refused");
}

function refusal(episode: Episode, message: string): InputError {
  const fix = `Have Pawl post the remedy with --text, or name a new message that starts with "${headingOf(episode)}".`;
  return new InputError({ message, fix }, "refused");
}
