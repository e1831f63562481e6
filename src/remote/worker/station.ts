import { join } from "node:path";
import type { AgentChoice } from "../../agents/types.ts";
import type { Places } from "../../config/places.ts";
import { digestOf } from "../../core/digest.ts";
import { safeName } from "../../core/names.ts";
import type { Mask } from "../../core/secrets.ts";
import type { Workshop } from "../../engine/local/local-executor.ts";
import type { LocalSettings } from "../../engine/local/site.ts";
import type { Repository } from "../../git/repository.ts";
import type { Terms } from "../protocol.ts";
import type { Server } from "../temporal/server.ts";
import type { Deliveries } from "./deliveries.ts";
import { activitiesFolderOf } from "./open-attempts.ts";
import type { Slots } from "./slots.ts";

/** What all of a worker's activities share. */
export interface Station {
  name: string;
  repository: Repository;
  places: Places;
  server: Server;
  workshop: Workshop;
  slots: Slots;
  deliveries: Deliveries;
  /** By activity: takes the sealed secret that it waits for. */
  confidants: Map<string, (sealed: string | null) => void>;
  /** Aborts when the worker is asked to stop. */
  stop: AbortSignal;
  mask: Mask;
  notify(line: string): void;
  /** A run's terms as they apply to this machine. Throws if the agent cannot run here. */
  settle(terms: Terms, agent?: AgentChoice): Promise<{ settings: LocalSettings; warnings: string[] }>;
}

/** A worker claims its workspaces and holds its lock as a run of this name would. */
export function claimantOfWorker(name: string): string {
  return `worker-${name}`;
}

export function activityFolderOf({ places, name }: Station, activity: string, tryNumber = 1): string {
  // A check's second try may come here while its first is still ending.
  return join(activitiesFolderOf(places, claimantOfWorker(name)), digestOf([activity, `${tryNumber}`]));
}

export function workerRefOf({ name }: Station, leaf: string): string {
  return `refs/pawl/workers/${safeName(name)}/${leaf}`;
}
