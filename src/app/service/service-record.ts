import { join } from "node:path";
import type { Places } from "../../config/places.ts";
import { InputError } from "../../core/errors.ts";
import { readRecord } from "../../process/files.ts";
import { serverSecretsFolder } from "../server/server-token.ts";

/** What `pawl service install` keeps where neither other users nor sandboxed agents can read it. */
export interface ServiceRecord {
  /** The Node and the Pawl that the service starts. */
  programs: string[];
  variables: Record<string, string>;
}

export function serviceRecordFile(places: Places): string {
  return join(serverSecretsFolder(places), "service.json");
}

export function readServiceRecord(places: Places): ServiceRecord | undefined {
  return readRecord<ServiceRecord>(serviceRecordFile(places));
}

/** For `pawl serve --as-service`, and so for all that it starts. */
export function adoptServiceVariables(places: Places): void {
  const record = readServiceRecord(places);
  if (record === undefined)
    throw new InputError({
      message: "The service's variables are gone.",
      fix: "Run `pawl service install`.",
    });
  Object.assign(process.env, record.variables);
}
