import { setFlagsFromString } from "node:v8";
import { SECOND } from "../core/duration.ts";

const DEFERRED_MS = 5 * SECOND;

/**
 * Keeps V8's optimizing compiler off at first. In a short run it takes more CPU from git and the agents than its
 * code ever saves. Call what this returns before exit, as a code cache holds only under the flags that it was saved with.
 */
export function deferOptimizer(): () => void {
  const resume = (): void => setFlagsFromString("--opt");
  setFlagsFromString("--no-opt");
  setTimeout(resume, DEFERRED_MS).unref();
  return resume;
}
