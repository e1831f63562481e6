import { randomBytes } from "node:crypto";
import { join } from "node:path";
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

/** Makes the operator's credential on first use, and returns the fingerprint that gates are bound to. */
function enrolOperator(places: Places): string {
  return digestOf([readOrCreateSecret(credentialFile(places), () => randomBytes(32).toString("hex"))]);
}

export function requireOperator(places: Places): Operator {
  refuseInsideAttempt(places);
  return { fingerprint: enrolOperator(places) };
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

function credentialFile({ operator }: Places): string {
  return join(operator, "credential");
}

export function readFingerprint(places: Places): string | undefined {
  const credential = readTextIfPresent(credentialFile(places));
  return credential === undefined ? undefined : digestOf([credential]);
}
