import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { Places } from "../../config/places.ts";
import { digestOf } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import { readOrCreateSecret } from "../../process/files.ts";

const SENDABLE = /^[\x21-\x7e]{1,1024}$/;

interface ServerToken {
  token: string;
  /** Absent when it comes from PAWL_TOKEN. */
  file?: string;
}

/** A repository's own corner of the operator's folder, which sandboxes hide. */
export function serverSecretsFolder({ operator, state }: Places): string {
  return join(operator, "servers", digestOf([state]));
}

/** A generated token outlasts its server, so that scripts and open pages carry on after a restart. */
export function obtainToken(places: Places, given: string | undefined): ServerToken {
  if (given) return { token: requireSendable(given, "PAWL_TOKEN") };
  const file = join(serverSecretsFolder(places), "token");
  const token = readOrCreateSecret(file, () => randomBytes(32).toString("hex"));
  return { token: requireSendable(token, file), file };
}

function requireSendable(text: string, source: string): string {
  const token = text.trim();
  if (SENDABLE.test(token)) return token;
  throw new InputError({
    message: `The token in ${source} cannot be sent in an HTTP header.`,
    fix: "Use 1 to 1,024 printable ASCII characters with no space, or remove it to have one generated.",
  });
}
