import { addAbortListener } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listFolder, readRecord, saveIfPossible } from "../files.ts";
import { isAlive } from "../process-table.ts";
import { reap } from "../reap.ts";
import { type JobResult, jobFile, markerOf, TICKET_PREFIX, type Ticket } from "./job.ts";

const POLL_MS = 25;

/**
 * Waits for a job that some supervisor may have started, and returns its result.
 * Undefined means that it never started, and now never will.
 */
export async function adoptJob<Summary>(
  folder: string,
  signal?: AbortSignal,
): Promise<JobResult<Summary> | undefined> {
  for (const name of listFolder(folder)) {
    if (name.startsWith(TICKET_PREFIX)) rmSync(join(folder, name), { force: true });
  }
  const ticket = readRecord<Ticket>(jobFile(folder, "started"));
  if (ticket === undefined) return undefined;

  await stoppingOnAbort(folder, signal, async () => {
    while (isJobRunning(folder)) await sleep(POLL_MS);
  });
  const result = readRecord<JobResult<Summary>>(jobFile(folder, "result"));
  if (result !== undefined) return result;

  await reap({ marker: markerOf(folder), since: ticket.supervisor.started });
  return { ending: "lost", durationMs: 0, tail: "", summary: readProgress(folder) };
}

export async function stoppingOnAbort<T>(
  folder: string,
  signal: AbortSignal | undefined,
  wait: () => Promise<T>,
): Promise<T> {
  const listener = signal && addAbortListener(signal, () => requestStop(folder));
  return wait().finally(() => listener?.[Symbol.dispose]());
}

export function isJobRunning(folder: string): boolean {
  const ticket = readRecord<Ticket>(jobFile(folder, "started"));
  return ticket !== undefined && !existsSync(jobFile(folder, "result")) && isAlive(ticket.supervisor);
}

/** Asks whichever supervisor holds the job to end it. A file, so that no pid has to be trusted. */
export function requestStop(folder: string): void {
  saveIfPossible(jobFile(folder, "stop"), {});
}

export function readProgress<Summary>(folder: string): Summary | undefined {
  return readRecord<Summary>(jobFile(folder, "progress"));
}
