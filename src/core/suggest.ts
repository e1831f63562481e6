import { closest, distance } from "fastest-levenshtein";

const plain = (word: string): string =>
  word
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[-_\s]/g, "");

/** The known word that was probably meant, if one is near enough. */
export function suggest(typed: string, known: string[]): string | undefined {
  const word = plain(typed);
  const nearest = known.length === 0 ? "" : closest(word, known.map(plain));
  const isNear = distance(word, nearest) <= Math.max(2, nearest.length / 3) && nearest.length > 2;
  return isNear ? known.find((each) => plain(each) === nearest) : undefined;
}
