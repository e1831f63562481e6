import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Places } from "../../config/places.ts";
import { tryLink } from "../../process/links.ts";

export const PORTS_PER_WORKSPACE = 20;

// Above the usual development ports, and below those that the kernel hands out.
const FIRST_PORT = 11_000;
const LAST_PORT = 32_000;

/** Reserves a range of ports, across all of the user's repositories, for as long as the file `owner` exists. */
export function reservePorts({ ports }: Places, owner: string): number {
  mkdirSync(ports, { recursive: true });
  for (let first = FIRST_PORT; first < LAST_PORT; first += PORTS_PER_WORKSPACE) {
    const link = join(ports, String(first));
    if (existsSync(link)) continue;
    if (tryLink(owner, link)) return first;
    // Its owner is gone.
    if (!existsSync(link)) rmSync(link, { force: true });
    if (tryLink(owner, link)) return first;
  }
  throw new Error(
    "Every port range is taken by a workspace. Run `pawl gc` in the repositories that you no longer use.",
  );
}
