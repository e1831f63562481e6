import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Places, runFolder } from "../config/places.ts";
import { readRecord, writeRecord } from "../process/files.ts";

/** Where a coordinator and its workers meet. It holds no credential. */
export interface Link {
  address: string;
  namespace: string;
  /** The name from which those of all of the project's task queues are made. */
  taskQueue: string;
  /** The git remote that code travels through. */
  remote: string;
  /** For work that names no label of its own. */
  label?: string;
  /** How long a worker may be silent before it is given up for lost. */
  lostAfterMs: number;
}

/** Checks and reviews have queues of their own, so that they never wait behind an agent. */
export function sharedQueueOf({ taskQueue }: Link, work: "attempts" | "checks", label?: string): string {
  return label === undefined ? `${taskQueue}/${work}` : `${taskQueue}/${work}/${label}`;
}

export function ownQueueOf({ taskQueue }: Link, worker: string): string {
  return `${taskQueue}/workers/${worker}`;
}

/** Nothing is sent here. Every worker polls it, however busy, so Temporal's list of its pollers names them all. */
export function rosterQueueOf({ taskQueue }: Link): string {
  return `${taskQueue}/roster`;
}

/** The link that a run last started with. Undefined if it ran on this machine. */
export function recallLink(places: Places, run: string): Link | undefined {
  return readRecord<Link>(linkFileOf(places, run));
}

export function rememberLink(places: Places, run: string, link: Link | undefined): void {
  if (link === undefined) {
    rmSync(linkFileOf(places, run), { force: true });
    return;
  }
  mkdirSync(runFolder(places, run), { recursive: true });
  writeRecord(linkFileOf(places, run), link);
}

function linkFileOf(places: Places, run: string): string {
  return join(runFolder(places, run), "temporal.json");
}
