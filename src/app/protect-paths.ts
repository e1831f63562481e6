import picomatch from "picomatch";
import { listSome } from "../core/text.ts";
import type { LandingGuard } from "../engine/run-context.ts";

/** Refuses a task that changes any path on the config's `protect` list, or anything under one. */
export function protectPaths(patterns: string[]): LandingGuard {
  const places = patterns.map((pattern) => pattern.replace(/^\.?\/|\/$/g, "") || "**");
  const isProtected = picomatch([...places, ...places.map((place) => `${place}/**`)], { dot: true });
  return (_task, changes) => {
    const touched = changes.map(({ path }) => path).filter((path) => isProtected(path));
    return touched.length === 0
      ? undefined
      : `It changes ${listSome(touched)}, which the config protects. Undo that.`;
  };
}
