import { SECOND } from "../../core/duration.ts";
import { foldText } from "../../core/text.ts";
import type { Episode, Remedy } from "./episode-store.ts";

/** What each remedy calls itself. */
const REMEDY_WORDS: Record<Remedy, string> = {
  "record-debt": "Debt",
  repost: "Repost",
  correct: "Correction",
  "review-scope": "Scope review",
};

// A channel's clock may give whole seconds.
const CLOCK_STEP_MS = SECOND;
const FEWEST_LETTERS = 10;

export function headingOf({ remedy, obligation }: Episode): string {
  return `${REMEDY_WORDS[remedy]} for ${obligation}:`;
}

/** Why a message is not this episode's remedy. It must be newer, open with the remedy and the duty, and say something. */
export function findMismatch(episode: Episode, text: string, sentAt: number | undefined): string | undefined {
  if (sentAt === undefined) return "The channel does not say when the message was sent.";
  if (sentAt < Math.floor(episode.openedAt / CLOCK_STEP_MS) * CLOCK_STEP_MS)
    return "The message is older than the episode.";

  const heading = foldText(headingOf(episode)).toLowerCase();
  const folded = foldText(text).toLowerCase();
  if (!folded.startsWith(heading)) return `The message does not start with "${headingOf(episode)}".`;
  const letters = folded.slice(heading.length).match(/[\p{L}\p{N}]/gu) ?? [];
  return letters.length < FEWEST_LETTERS
    ? "The message names the duty, and says nothing about it."
    : undefined;
}
