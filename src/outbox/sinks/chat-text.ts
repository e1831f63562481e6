import type { Message } from "../sink.ts";

const CUT = "\n[…]\n";
const REPEAT_NOTE = "\n(Sent again: an earlier try was not confirmed.)";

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
