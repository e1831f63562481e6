import type { Message } from "../sink.ts";

const CUT = "\n[…]\n";
const REPEAT_NOTE = "\n(Sent again: an earlier try was not confirmed.)";
// No limit leaves fewer characters than this on either side of a cut.
const SHORTEST_HALF = 300;

/**
 * A message's text within a service's limit, where `sizeOf` is what a character counts for there.
 * The middle is what goes, as the start says what happened and the end says what to do.
 */
export function fitText(
  { text, mayRepeat }: Message,
  limit: number,
  sizeOf: (text: string) => number,
): string {
  // These services have no way to drop a repeat, so the reader is told.
  const whole = mayRepeat ? text + REPEAT_NOTE : text;
  if (sizeOf(whole) <= limit) return whole;

  const room = (limit - sizeOf(CUT)) / 2;
  const take = (characters: string[]): string[] => {
    let size = 0;
    const firstOver = characters.findIndex((character) => {
      size += sizeOf(character);
      return size > room;
    });
    return characters.slice(0, firstOver);
  };
  const characters = [...whole];
  return [...take(characters), CUT, ...take(characters.toReversed()).reverse()].join("");
}

/** Whether `seen` is what `fitText` makes of `text`. Services trim the ends. */
export function isFittedFrom(seen: string, text: string): boolean {
  return [text, text + REPEAT_NOTE].some((whole) => {
    if (seen.trim() === whole.trim()) return true;
    const [start = "", end = "", ...more] = seen.trim().split(CUT);
    const isCut = more.length === 0 && Math.min(start.length, end.length) >= SHORTEST_HALF;
    return isCut && whole.trim().startsWith(start) && whole.trim().endsWith(end);
  });
}
