/** Quotes one word so that `sh` reads it as plain text. */
export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
