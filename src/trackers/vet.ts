import { InputError } from "../core/errors.ts";
import { foldLabel } from "./labels.ts";
import type { Draft } from "./tracker.ts";

// GitHub's limits, less room for a marker. Every tracker has them, so that a loop behaves the same on each.
export const LONGEST_TITLE = 256;
const LONGEST_BODY = 65_000;
const LONGEST_LABEL = 50;
const MOST_LABELS = 100;

export const MARKER_PATTERN = "[\\w:./-]{1,200}";

export function vetDraft(draft: Draft): Draft & { labels: string[] } {
  const title = draft.title.replace(/\s+/g, " ").trim();
  if (title === "" || title.length > LONGEST_TITLE) {
    const message = `A title has 1 to ${LONGEST_TITLE} characters, and this one has ${title.length}.`;
    throw new InputError({ message, fix: "Write a short title, and put the rest in the body." });
  }
  vetText(draft.body, draft.marker);
  return { ...draft, title, body: draft.body.trimEnd(), labels: vetLabels(draft.labels) };
}

export function vetText(body: string, marker: string | undefined): void {
  if (body.length > LONGEST_BODY) {
    const message = `A body or comment has at most ${LONGEST_BODY} characters, and this one has ${body.length}.`;
    throw new InputError({ message, fix: "Shorten it, or link to the rest." });
  }
  if (marker !== undefined && !new RegExp(`^${MARKER_PATTERN}$`).test(marker))
    throw new Error(`"${marker}" cannot be a marker.`);
}

export function vetLabels(given: string[] = []): string[] {
  const labels = [...new Set(given.map(foldLabel))];
  const isBad = (label: string): boolean => /^\.*$|[,\p{Cc}]/u.test(label) || label.length > LONGEST_LABEL;
  if (labels.length <= MOST_LABELS && !labels.some(isBad)) return labels;
  throw new InputError({
    message: `A label has 1 to ${LONGEST_LABEL} characters and no comma, and an item has at most ${MOST_LABELS}.`,
    fix: "Give each label on its own, such as status:ready.",
  });
}

/** Cuts text that Pawl composed down to what a tracker takes. */
export function fitBody(text: string): string {
  const note = "\n\n(Cut short.)";
  return text.length <= LONGEST_BODY ? text : text.slice(0, LONGEST_BODY - note.length) + note;
}

export function noSuchItem(id: string): InputError {
  const fix = "Run `pawl tracker list --state all`.";
  return new InputError({ message: `There is no item #${id}.`, fix }, "not-found");
}
