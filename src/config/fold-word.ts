/** Makes a keyword read the same in any letter case or width. For `z.preprocess`. */
export function foldWord(value: unknown): unknown {
  return typeof value === "string" ? value.normalize("NFKC").trim().toLowerCase() : value;
}
