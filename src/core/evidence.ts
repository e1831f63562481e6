import type { Check } from "./contract.ts";

/** "Could not run" is not "failed", and a pass on the second try is not a clean one. */
export type Verdict = "passed" | "flaky" | "failed" | "timed-out" | "unrunnable";

/** The result of one check on one git tree, gathered by Pawl itself. */
export interface Evidence {
  check: Check;
  tree: string;
  verdict: Verdict;
  exitCode?: number;
  durationMs: number;
  /** The file that holds the whole output, and that file's SHA-256. Absent when nothing was printed. */
  output?: { file: string; digest: string };
}

export function isPass(verdict: Verdict): boolean {
  return verdict === "passed" || verdict === "flaky";
}
