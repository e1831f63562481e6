import { isDeepStrictEqual } from "node:util";
import { isPlaceholderScript, parseManifest } from "../../config/package-manifest.ts";

type Scripts = Record<string, string>;

const RUNNER_KEYS = ["jest", "mocha", "ava", "vitest", "c8", "nyc"];

/** The new `package.json` with the old scripts and test settings. Undefined when they are the same. */
export function restoreManifest(
  oldText: string | undefined,
  newText: string | undefined,
  usedScripts: Set<string>,
): string | undefined {
  const [before, after] = [parseManifest(oldText), parseManifest(newText)];
  if (before?.scripts === undefined || after === undefined) return undefined;

  const restored = structuredClone(after);
  restored.scripts = restoreScripts(before.scripts, after.scripts ?? {}, usedScripts);
  for (const key of RUNNER_KEYS) {
    if (key in before) restored[key] = before[key];
    else delete restored[key];
  }
  return isDeepStrictEqual(restored, { scripts: {}, ...after })
    ? undefined
    : `${JSON.stringify(restored, null, 2)}\n`;
}

/** A new script stays, unless it is a `pre` or `post` step added to an old one. */
function restoreScripts(before: Scripts, after: Scripts, used: Set<string>): Scripts {
  const originals = new Map(Object.entries(before).filter(([, script]) => !isPlaceholderScript(script)));
  const scripts = new Map(Object.entries(after));
  for (const name of used) {
    const original = originals.get(name);
    if (original !== undefined) scripts.set(name, original);
    else if (originals.has(name.replace(/^(pre|post)/, ""))) scripts.delete(name);
  }
  return Object.fromEntries(scripts);
}
