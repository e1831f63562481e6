import { existsSync, mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { runLockFile } from "../../config/places.ts";
import { InputError } from "../../core/errors.ts";
import { createMask } from "../../core/secrets.ts";
import { count } from "../../core/text.ts";
import { openWorkshop } from "../../engine/local/local-executor.ts";
import { startSupervisor } from "../../engine/transport/start-supervisor.ts";
import { takeLock } from "../../journal/lock.ts";
import { confirmRemote } from "../exchange.ts";
import type { Link } from "../link.ts";
import { listWorkers } from "../roster.ts";
import { Server } from "../temporal/server.ts";
import { Deliveries } from "./deliveries.ts";
import { listOpenAttempts } from "./open-attempts.ts";
import { type Offer, pollQueues } from "./poll-queues.ts";
import { returnAbandoned } from "./receipts.ts";
import { saveLeftovers } from "./save-leftovers.ts";
import { Slots } from "./slots.ts";
import { claimantOfWorker, type Station } from "./station.ts";

const ROSTER_RETRY_MS = 100;

interface WorkerStart
  extends Offer,
    Pick<Station, "name" | "repository" | "places" | "stop" | "notify" | "settle"> {
  link: Link;
}

/** A worker's whole life. It runs what it is sent with the local executor, and keeps no journal. */
export async function serveWork(start: WorkerStart): Promise<void> {
  const { name, link, repository, places, stop, notify } = start;
  await confirmRemote(repository, link.remote);
  // Transcripts and prompts may hold what other users of the machine should not read.
  mkdirSync(places.state, { recursive: true, mode: 0o700 });
  const lockFile = runLockFile(places, claimantOfWorker(name));
  const isNewHere = !existsSync(lockFile);
  const lock = await takeLock(lockFile);
  if (lock === undefined) throw nameTaken(name, "in this clone");
  try {
    const server = await Server.connect(link, { giveUp: stop, notify });
    // After a restart, the silent worker that Temporal remembers is this one.
    await refuseNamesake(server, name, isNewHere)
      .then(() => serveOn(server, start))
      .finally(() => server.close());
  } finally {
    lock.release();
  }
}

async function refuseNamesake(server: Server, name: string, insists: boolean): Promise<void> {
  const namesakes = await listWorkers(server, { only: name, insists });
  if (namesakes.length > 0) throw nameTaken(name, `on ${server.link.taskQueue}`);
}

async function serveOn(server: Server, start: WorkerStart): Promise<void> {
  const { name, repository, places, jobs } = start;
  const supervisor = startSupervisor(places);
  const workshop = openWorkshop({ run: claimantOfWorker(name), repository, places, supervisor }, jobs);
  const station: Station = {
    ...start,
    server,
    workshop,
    slots: new Slots(jobs),
    deliveries: new Deliveries(),
    confidants: new Map(),
    mask: createMask(process.env),
  };
  try {
    await saveLeftovers(station);
    // Before any poll: this process would disown what the last one took, and it would be sent again.
    await returnAbandoned(station);
    // It only informs, so it may fail as the worker stops.
    await pollQueues(station, start, () => announce(station, start).catch(() => {}));
  } finally {
    await supervisor.close();
    await workshop.close({ hasUnsavedWork: listOpenAttempts(places, claimantOfWorker(name)).length > 0 });
  }
}

/** Says that the worker serves once a coordinator would find it, which is a little after its first poll. */
async function announce({ server, name, stop, notify }: Station, { jobs, labels }: Offer): Promise<void> {
  while ((await listWorkers(server, { only: name })).length === 0)
    await sleep(ROSTER_RETRY_MS, undefined, { signal: stop });
  const offer = [count(jobs, "job"), ...labels.map((label) => `label ${label}`)].join(", ");
  notify(`${name} is serving ${server.link.taskQueue} at ${server.link.address}: ${offer}.`);
}

function nameTaken(name: string, where: string): InputError {
  return new InputError({
    message: `A worker named ${name} is already serving ${where}.`,
    fix: "Raise that one's --jobs, or give this one another --name.",
  });
}
