import { readFileSync } from "node:fs";
import { sha256 } from "../../core/digest.ts";
import { hasCode } from "../../core/errors.ts";
import type { Source } from "./charter.ts";

/** The sources whose bytes are no longer those that were compiled. A missing file counts. */
export function findStaleSources(sources: Source[]): Source[] {
  return sources.filter((source) => hashFile(source.path) !== source.sha256);
}

function hashFile(path: string): string | undefined {
  try {
    return sha256(readFileSync(path));
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EISDIR", "EACCES")) return undefined;
    throw error;
  }
}
