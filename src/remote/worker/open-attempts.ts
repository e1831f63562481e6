import { join } from "node:path";
import { type Places, runFolder } from "../../config/places.ts";
import type { AttemptOrder } from "../../engine/executor.ts";
import { listFolder, readRecord } from "../../process/files.ts";
import type { Terms } from "../protocol.ts";

/** On a worker's disk for as long as an attempt's work is only in its workspace. */
export interface OpenAttempt {
  order: AttemptOrder;
  terms: Terms;
}

export function activitiesFolderOf(places: Places, claimant: string): string {
  return join(runFolder(places, claimant), "activities");
}

export function openAttemptFileOf(folder: string): string {
  return join(folder, "open.json");
}

export function listOpenAttempts(places: Places, claimant: string): OpenAttempt[] {
  const top = activitiesFolderOf(places, claimant);
  return listFolder(top).flatMap((name) => readRecord<OpenAttempt>(openAttemptFileOf(join(top, name))) ?? []);
}
