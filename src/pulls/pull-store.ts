import { InputError } from "../core/errors.ts";
import type { StoredEvent } from "../journal/event.ts";
import type { Journal, Projection } from "../journal/journal.ts";
import { readRecords } from "../journal/read-records.ts";
import { hasEnded, type Pull, type PullEvent } from "./pull.ts";

const STREAM_PREFIX = "pull:";

export const pullProjection: Projection = {
  name: "pulls",
  tables: ["pulls"],
  migrations: [
    `CREATE TABLE pulls (run TEXT PRIMARY KEY, ended INTEGER NOT NULL, updated INTEGER NOT NULL, record TEXT NOT NULL);
     CREATE INDEX pulls_by_end ON pulls (ended, updated);`,
  ],
  apply(journal, stored) {
    if (!stored.event.type.startsWith("pull.")) return;
    const { event, stream, at } = stored as StoredEvent<PullEvent>;
    const run = stream.slice(STREAM_PREFIX.length);
    const pull = { ...reducePull(run, readPull(journal, run), event, at), updatedAt: at };
    journal
      .sql("REPLACE INTO pulls VALUES (?, ?, ?, ?)")
      .run(run, Number(hasEnded(pull)), at, JSON.stringify(pull));
  },
};

function reducePull(run: string, pull: Pull | undefined, event: PullEvent, at: number): Pull {
  if (event.type === "pull.ordered") {
    const { revisions = [], rounds = 0, offered = [], head, emptied, described, number, url } = pull ?? {};
    return {
      ...{ ...event.order, run, rounds, offered, head, emptied, described, number, url },
      revisions: revisions.filter(({ id }) => !(pull && hasEnded(pull)) && !event.dropped.includes(id)),
      // A closed one may have been reopened.
      sighting: pull?.sighting?.state === "closed" ? undefined : pull?.sighting,
      afterAttempt: event.afterAttempt,
      isReworking: false,
      revised: [],
      rebuilds: 0,
      standing: { state: "building", summary: "Its run has not finished." },
      updatedAt: at,
    };
  }
  if (pull === undefined) throw new Error(`No pull request was ordered for run ${run}.`);
  return { ...pull, ...updateOf(pull, event, at) };
}

function updateOf(
  pull: Pull,
  event: Exclude<PullEvent, { type: "pull.ordered" }>,
  at: number,
): Partial<Pull> {
  switch (event.type) {
    case "pull.reworking": {
      const { revision, afterAttempt, dropped } = event;
      const revisions = pull.revisions.filter(({ id }) => !dropped.includes(id));
      const rework = { afterAttempt, isReworking: true, obstacle: undefined };
      if (revision === undefined) return { ...rework, revisions, rebuilds: pull.rebuilds + 1 };
      const revised = [...pull.revised, pull.head?.commit ?? ""];
      return { ...rework, revisions: [...revisions, revision], rounds: pull.rounds + 1, revised };
    }
    case "pull.pushing":
      return { offered: [...new Set([...pull.offered, event.commit])] };
    case "pull.pushed":
      return { head: { ...event.head, at }, sighting: undefined, obstacle: undefined };
    case "pull.emptied":
      return { emptied: event.commit };
    case "pull.described":
      return {
        described: event.commit,
        number: event.number,
        url: event.url,
        sighting: undefined,
        obstacle: undefined,
      };
    case "pull.sighted": {
      const isSame = JSON.stringify(pull.sighting?.checks) === JSON.stringify(event.sighting.checks);
      return {
        sighting: { ...event.sighting, at: isSame ? (pull.sighting?.at ?? at) : at },
        obstacle: undefined,
      };
    }
    case "pull.merged":
      return { sighting: pull.sighting && { ...pull.sighting, state: "merged" }, isRaced: event.isRaced };
    case "pull.blocked":
      return { obstacle: event.obstacle };
    case "pull.stood":
      return { standing: event.standing };
    case "pull.describing":
    case "pull.merging":
      return {};
  }
}

export function recordPull(journal: Journal, run: string, event: PullEvent, at: number): void {
  journal.append(STREAM_PREFIX + run, [event], at);
}

export function readPull(journal: Journal, run: string): Pull | undefined {
  return readRecords<Pull>(journal, "SELECT record FROM pulls WHERE run = ?", run)[0];
}

/** Latest first. */
export function listPulls(journal: Journal, { all }: { all: boolean }): Pull[] {
  return readRecords(
    journal,
    `SELECT record FROM pulls ${all ? "" : "WHERE ended = 0"} ORDER BY updated DESC`,
  );
}

export function findPull(journal: Journal, run: string): Pull {
  const pull = readPull(journal, run);
  if (pull !== undefined) return pull;
  const fix = "Run `pawl pr list --all`, or start it with --land pr.";
  throw new InputError({ message: `Run ${run} has no pull request.`, fix }, "not-found");
}
