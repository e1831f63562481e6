import { join } from "node:path";
import type { Places } from "../../config/places.ts";
import { isLocked } from "../../journal/lock.ts";
import { readRecord, writeRecord } from "../../process/files.ts";
import { schedulerLockFile } from "../scheduler/scheduler-state.ts";

export interface ServerAddress {
  url: string;
  port: number;
  pid: number;
}

/** Held from when the address is written until the port is closed, so a dead server's address is never believed. */
export function listeningLockFile(places: Places): string {
  return `${schedulerLockFile(places)}-listening`;
}

export function writeAddress(places: Places, address: ServerAddress): void {
  writeRecord(addressFile(places), address);
}

/** Of the latest server, alive or not. */
export function readLastAddress(places: Places): ServerAddress | undefined {
  return readRecord<ServerAddress>(addressFile(places));
}

export function findServer(places: Places): ServerAddress | undefined {
  return isLocked(listeningLockFile(places)) ? readLastAddress(places) : undefined;
}

function addressFile({ state }: Places): string {
  return join(state, "server.json");
}
