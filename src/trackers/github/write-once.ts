import { lockFile, type Places } from "../../config/places.ts";
import { MINUTE } from "../../core/duration.ts";
import type { Journal } from "../../journal/journal.ts";
import { withLock } from "../../journal/lock.ts";
import { TrackerUnreadable } from "../tracker.ts";
import { Refused } from "./explain-failure.ts";
import { type FilingEvent, readFiling } from "./filing-store.ts";
import type { GitHubClient } from "./github-client.ts";

// A write that no list shows after this long never arrived.
const LONGEST_LAG_MS = 2 * MINUTE;
const LOOKS = 3;

export interface Writer {
  client: GitHubClient;
  journal: Journal;
  places: Places;
}

interface Write<T> {
  /** Equal for two writes that must not both happen. */
  id: string;
  /** Looks for an earlier one. `made` are the ids that GitHub has answered it with. */
  find(made: string[]): Promise<T | undefined>;
  create(): Promise<T>;
}

/** GitHub takes no idempotency key, so the intent is journalled, and a write with no answer is looked for. */
export function writeOnce<T extends { id: string }>(
  { client, journal, places }: Writer,
  { id, find, create }: Write<T>,
): Promise<{ value: T; isNew: boolean }> {
  const record = (event: FilingEvent): unknown => journal.append("filings", [event], client.now());

  async function lookFor(looks: number): Promise<T | undefined> {
    const { made, sentAt } = readFiling(journal, id);
    const found = await find(made);
    if (found !== undefined && sentAt !== undefined) record({ type: "filing.done", id, target: found.id });
    if (found !== undefined || sentAt === undefined) return found;
    if (Math.abs(client.now() - sentAt) >= LONGEST_LAG_MS) return undefined;
    if (looks === 1) throw inDoubt(sentAt + LONGEST_LAG_MS);
    await client.sleep(2 * client.pauseMs);
    return lookFor(looks - 1);
  }

  return withLock(lockFile(places, "github-filing"), async () => {
    const earlier = await lookFor(LOOKS);
    if (earlier !== undefined) return { value: earlier, isNew: false };

    record({ type: "filing.started", id });
    try {
      const value = await create();
      record({ type: "filing.done", id, target: value.id });
      return { value, isNew: true };
    } catch (error) {
      if (error instanceof Refused) record({ type: "filing.refused", id });
      const value = error instanceof Refused ? undefined : await lookFor(LOOKS);
      if (value === undefined) throw error;
      return { value, isNew: true };
    }
  });
}

function inDoubt(retryAt: number): TrackerUnreadable {
  return new TrackerUnreadable({
    fault: "unreachable",
    message: "GitHub did not answer a write, and does not show yet whether it arrived.",
    fix: "Try again in two minutes. Pawl then sends it again only if it is still missing.",
    retryAt,
  });
}
