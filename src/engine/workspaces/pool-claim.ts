import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Places } from "../../config/places.ts";
import { listFolder } from "../../process/files.ts";
import { readLink, tryLink } from "../../process/links.ts";

const CLAIM = "claim";

export function listPools({ workspaces }: Places): string[] {
  return listFolder(workspaces).map((name) => join(workspaces, name));
}

export function claimantOf(pool: string): string | undefined {
  return readLink(join(pool, CLAIM));
}

export function tryClaim(pool: string, claimant: string): boolean {
  mkdirSync(pool, { recursive: true });
  return tryLink(claimant, join(pool, CLAIM));
}

/**
 * A pool is a folder of workspaces that one run uses at a time, and that later runs find ready.
 * The claim of a run that crashed stays, so that no other run resets workspaces with unsaved work.
 */
export function claimPool(places: Places, claimant: string): string {
  const own = listPools(places).find((pool) => claimantOf(pool) === claimant);
  if (own !== undefined) return own;
  for (let number = 1; ; number++) {
    const pool = join(places.workspaces, String(number));
    if (tryClaim(pool, claimant)) return pool;
  }
}

export function releasePool(pool: string): void {
  rmSync(join(pool, CLAIM), { force: true });
}
