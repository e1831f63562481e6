import { LANES } from "../../trackers/labels.ts";
import type { Change, Comment } from "../../trackers/tracker.ts";

/** What an item's history and comments say of the work on it. The tracker is all the memory that intake has. */
export interface Story {
  /** How many times it has been marked ready. Each round is claimed and built once. */
  round: number;
  /** Why its being ready does not count, if it does not. */
  objection?: string;
  /** Whose claim on this round came first. */
  claimant?: string;
  /** What trusted people wrote before the claim, and the questions that they answer. */
  talk: Comment[];
  /** Whether Pawl put it in done, and it has not been closed since. */
  awaitsClosing: boolean;
  /** Set when it was delivered and sent back. */
  bounce?: { at: number; comments: Comment[] };
}

export function noteMarker(kind: string, round: number, ...more: string[]): string {
  return ["pawl", "intake", kind, round, ...more].join(":");
}

const isLabeled = (change: Change, ...labels: string[]): boolean =>
  change.kind === "labeled" && labels.includes(change.label);

export function readStory(history: Change[], comments: Comment[]): Story {
  const round = history.filter((change) => isLabeled(change, LANES.ready)).length;
  const readied = history.findLastIndex((change) =>
    isLabeled(change, round === 0 ? LANES.claimed : LANES.ready),
  );

  const claimPrefix = `${noteMarker("claim", round)}:`;
  const claim = comments.find(({ marker }) => marker?.startsWith(claimPrefix));
  // Later comments would change the task while it is being built.
  const talk = comments
    .slice(0, claim && comments.indexOf(claim))
    .filter(
      ({ author, marker }) =>
        author.trusted && (marker === undefined || marker.startsWith("pawl:intake:blocked:")),
    );

  const at = findDelivery(history.slice(0, Math.max(0, readied)));
  const done = history.findLastIndex((change) => isLabeled(change, LANES.done));
  return {
    round,
    awaitsClosing:
      comments.some(({ marker }) => marker === noteMarker("landed", round)) &&
      !history.slice(done).some(({ kind }) => kind === "closed"),
    objection: findObjection(history, readied),
    claimant: claim?.marker?.slice(claimPrefix.length),
    talk,
    bounce:
      at === undefined
        ? undefined
        : { at, comments: talk.filter((each) => each.marker === undefined && each.createdAt >= at) },
  };
}

/** Ready is a person's word on the text that they saw. An issue template can set the label for anyone. */
function findObjection(history: Change[], readied: number): string | undefined {
  if (history[readied]?.author.trusted !== true) return "nobody with write access marked it ready";
  const isEdited = history.slice(readied).some(({ kind, author }) => kind === "edited" && !author.trusted);
  return isEdited ? "someone without write access edited it after it was marked ready" : undefined;
}

/** When its latest claim first led to review, or to its being done. */
function findDelivery(history: Change[]): number | undefined {
  const last = history.findLastIndex((change) => isLabeled(change, LANES.review, LANES.done));
  if (last === -1) return undefined;
  const claimed = history.slice(0, last).findLastIndex((change) => isLabeled(change, LANES.claimed));
  return history.slice(claimed + 1).find((change) => isLabeled(change, LANES.review, LANES.done))?.at;
}
