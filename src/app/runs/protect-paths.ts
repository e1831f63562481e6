import { matchPlaces } from "../../config/match-places.ts";
import { listSome } from "../../core/text.ts";
import type { LandingGuard } from "../../engine/run-context.ts";

/** Refuses a task that changes any path on the config's `protect` list, or anything under one. */
export function protectPaths(patterns: string[]): LandingGuard {
  const isProtected = matchPlaces(patterns);
  return (_task, changes) => {
    const touched = changes.map(({ path }) => path).filter((path) => isProtected(path));
    return touched.length === 0
      ? undefined
      : `It changes ${listSome(touched)}, which the config protects. Undo that.`;
  };
}
