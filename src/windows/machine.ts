import { createPrivateKey, createPublicKey, generateKeyPairSync, sign, verify } from "node:crypto";
import { join } from "node:path";
import type { Places } from "../config/places.ts";
import { digestOf } from "../core/digest.ts";
import { InputError } from "../core/errors.ts";
import { readOrCreateSecret, readTextIfPresent } from "../process/files.ts";

/** This machine as a witness. Its key is beside the operator's credential, so a copied journal does not bring it. */
export interface Machine {
  id: string;
  /** Ed25519, as base64 of its SPKI form. */
  publicKey: string;
  /** Returns base64. */
  sign(text: string): string;
}

/** Makes the key on first use. */
export function identifyMachine({ operator }: Places): Machine {
  const key = createPrivateKey(readOrCreateSecret(join(operator, "signing-key"), generateKey));
  const publicKey = createPublicKey(key).export({ type: "spki", format: "der" }).toString("base64");
  // The system's own id tells apart two machines that share a home folder. A host name would change with the network.
  const system = readTextIfPresent("/etc/machine-id")?.trim();
  return {
    id: digestOf([publicKey, system]),
    publicKey,
    sign: (text) => sign(null, Buffer.from(text), key).toString("base64"),
  };
}

export function isSignedBy(publicKey: string, text: string, signature: string): boolean {
  const key = { key: Buffer.from(publicKey, "base64"), type: "spki", format: "der" } as const;
  return verify(null, Buffer.from(text), key, Buffer.from(signature, "base64"));
}

function generateKey(): string {
  return String(generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }));
}

/** A simulated record has no machine. */
export function isFromHere(places: Places, { machine }: { machine?: string }): boolean {
  return machine === undefined || machine === identifyMachine(places).id;
}

/** A journal may be copied, but what it observed elsewhere is no observation of this machine's. */
export function refuseOtherMachine(places: Places, record: { machine?: string }): void {
  if (isFromHere(places, record)) return;
  const problem = {
    message: "This record was made on another machine, or under another PAWL_HOME.",
    fix: "Go on with it there. To start afresh here, run `pawl window close --abandon REASON` and open a new window.",
  };
  throw new InputError(problem, "refused");
}
