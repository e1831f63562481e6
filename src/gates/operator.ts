import { randomBytes } from "node:crypto";
import { dirname, join } from "node:path";
import type { Places } from "../config/places.ts";
import { digestOf } from "../core/digest.ts";
import { InputError } from "../core/errors.ts";
import { readOrCreateSecret, readTextIfPresent } from "../process/files.ts";
import { processTable } from "../process/process-table.ts";

/** Proof that the caller is the operator. */
export interface Operator {
  fingerprint: string;
}

/** The variable that marks every process which works for a run of this repository. */
export function insideMarker({ state }: Places): string {
  return `PAWL_INSIDE_${digestOf([state])}`;
}

/** Reads a random secret that only this user can read, and makes it on first use. */
export function ensureSecretFile(file: string): string {
  const known = readTextIfPresent(file);
  if (known !== undefined) return known;

  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, randomBytes(32).toString("hex"), { mode: 0o600 });
  try {
    linkSync(draft, file);
  } catch (error) {
    // Another process was first; its secret stands.
    if (!hasCode(error, "EEXIST")) throw error;
  }
  rmSync(draft);
  return ensureSecretFile(file);
}

/** Returns the fingerprint of the operator's credential, which gates are bound to. */
export function requireOperator(places: Places): Operator {
  refuseInsideAttempt(places);
  return { fingerprint: digestOf([ensureSecretFile(join(places.operator, "credential"))]) };
}

function refuseInsideAttempt(places: Places): void {
  const marker = `${insideMarker(places)}=`;
  // Ancestors count too, so that clearing the environment does not help.
  for (let pid = process.pid; pid > 1; pid = processTable.facts(pid)?.parent ?? 0) {
    if (!processTable.environment(pid).includes(marker)) continue;
    throw new InputError(
      {
        message: "Only the operator may do this, and this command comes from inside an attempt or a check.",
        fix: "Run it yourself, from your own terminal.",
      },
      "forbidden",
    );
  }
}
