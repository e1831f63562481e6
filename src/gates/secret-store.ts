import { randomBytes, scryptSync } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Places } from "../config/places.ts";
import { digestOf } from "../core/digest.ts";
import { InputError } from "../core/errors.ts";
import { SHORTEST_MASKABLE } from "../core/secrets.ts";
import { listFolder, readTextIfPresent } from "../process/files.ts";
import type { SealedSecret } from "./gate.ts";

// It travels in one environment variable.
export const LONGEST_SECRET_BYTES = 64 * 1024;

export function vetSecret(secret: string): void {
  const isMaskable = secret.split(/\r?\n/).some((line) => line.trim().length >= SHORTEST_MASKABLE);
  if (isMaskable && Buffer.byteLength(secret) <= LONGEST_SECRET_BYTES && !secret.includes("\0")) return;
  throw new InputError({
    message: `A secret is text of at least ${SHORTEST_MASKABLE} characters and at most 64 KB.`,
    fix: "Give it on stdin, as in `pawl gate answer ID --secret < token.txt`.",
  });
}

/** Keeps a secret until its attempt starts, in the folder that sandboxes hide. */
export function storeSecret(places: Places, run: string, secret: string): SealedSecret {
  const salt = randomBytes(16).toString("hex");
  mkdirSync(folderOf(places, run), { recursive: true, mode: 0o700 });
  writeFileSync(join(folderOf(places, run), salt), secret, { mode: 0o600, flag: "wx" });
  return { salt, hash: hashOf(secret, salt) };
}

/** Gives the secret once, and destroys its file. Undefined if the file is gone or no longer holds it. */
export function takeSecret(places: Places, run: string, sealed: SealedSecret): string | undefined {
  const file = join(folderOf(places, run), sealed.salt);
  const secret = readTextIfPresent(file);
  rmSync(file, { force: true });
  return secret !== undefined && isSealOf(sealed, secret) ? secret : undefined;
}

/** Destroys all of a run's secrets but these. */
export function sweepSecrets(places: Places, run: string, awaited: SealedSecret[]): void {
  for (const name of listFolder(folderOf(places, run))) {
    if (!awaited.some(({ salt }) => salt === name))
      rmSync(join(folderOf(places, run), name), { force: true });
  }
}

export function isSealOf({ salt, hash }: SealedSecret, secret: string): boolean {
  return hashOf(secret, salt) === hash;
}

/** A slow hash, as the secret may be a password. */
function hashOf(secret: string, salt: string): string {
  return scryptSync(secret, salt, 32).toString("hex");
}

function folderOf({ operator, state }: Places, run: string): string {
  return join(operator, "answers", digestOf([state, run]));
}
