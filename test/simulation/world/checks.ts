import type { Files } from "./git.ts";

/** The repository's one check. */
export const SUITE = "suite";

/** A task's own check is named after the file that the task is to write. */
export const productOf = (digest: string) => `product/${digest}`;

/** The suite fails on a broken file, and on two risky ones: those pass alone and fail together. */
export function passes(check: string, files: Files) {
  if (check !== SUITE) return files[check] === "good";
  const contents = Object.values(files);
  return !contents.includes("broken") && contents.filter((content) => content === "risky").length < 2;
}

export function mendSuite(files: Files) {
  for (const [path, content] of Object.entries(files)) {
    if (content === "broken" || content === "risky") files[path] = "mended";
  }
}
