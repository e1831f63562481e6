import { randomBytes } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Places } from "../../config/places.ts";
import { sha256 } from "../../core/digest.ts";
import { MINUTE } from "../../core/duration.ts";
import { listFolder, readRecord, writeRecord } from "../../process/files.ts";
import { serverSecretsFolder } from "./server-token.ts";

const CODE_LIFE_MS = 2 * MINUTE;

/**
 * A code that lets one browser in, once. It reaches the server as a file that only the operator can write, so
 * `pawl ui` never needs the token.
 */
export function issueCode(places: Places, now: number): { code: string; expiresAt: number } {
  const folder = codesFolder(places);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of listFolder(folder))
    if (!isFresh(join(folder, name), now)) rmSync(join(folder, name), { force: true });

  const code = randomBytes(24).toString("base64url");
  const expiresAt = now + CODE_LIFE_MS;
  writeRecord(join(folder, sha256(code)), expiresAt);
  return { code, expiresAt };
}

/** Whether the code was good. It no longer is. */
export function redeemCode(places: Places, code: string, now: number): boolean {
  const file = join(codesFolder(places), sha256(code));
  const isGood = isFresh(file, now);
  rmSync(file, { force: true });
  return isGood;
}

function isFresh(file: string, now: number): boolean {
  return now < (readRecord<number>(file) ?? 0);
}

function codesFolder(places: Places): string {
  return join(serverSecretsFolder(places), "codes");
}
