import { renameSync } from "node:fs";
import { messageOf } from "../../core/errors.ts";
import { createMask } from "../../core/secrets.ts";
import { saveIfPossible } from "../files.ts";
import { identify } from "../process-table.ts";
import type { Watcher } from "../watcher.ts";
import { type Job, type JobResult, jobFile, ticketFile } from "./job.ts";
import { maskFile } from "./mask-file.ts";
import { SupervisedJob, type Surroundings } from "./supervised-job.ts";

export type Reply = { folder: string } & ({ result: JobResult } | { error: string });

/**
 * The supervisor's main loop. It takes jobs from its runner, and exits once the runner is gone
 * and its last job has ended.
 */
export function serveJobs(createWatcher: (watch: unknown) => Watcher): void {
  const surroundings: Surroundings = {
    env: { ...process.env },
    mask: createMask(process.env),
    started: identify(process.pid).started,
  };
  const running = new Set<SupervisedJob>();
  let unfinished = 0;

  async function supervise(job: Job): Promise<JobResult> {
    // Throws if a later runner took the ticket back, so that no job starts twice.
    renameSync(ticketFile(job.folder, process.pid), jobFile(job.folder, "started"));
    const watcher = job.watch === undefined ? undefined : createWatcher(job.watch);
    const env = { ...surroundings.env, ...job.secrets };
    const mask = job.secrets === undefined ? surroundings.mask : createMask(surroundings.env, job.secrets);
    const supervised = new SupervisedJob(job, watcher, { ...surroundings, env, mask });
    running.add(supervised);
    const result = await supervised.run().finally(() => running.delete(supervised));
    for (const file of job.maskedFiles ?? []) maskFile(file, mask);
    saveIfPossible(jobFile(job.folder, "result"), result);
    return result;
  }

  /** Everything is on disk by then, and Node's orderly exit can deadlock (nodejs/node#54918). */
  function leaveIfDone(): void {
    if (unfinished === 0 && !process.connected) process.kill(process.pid, "SIGKILL");
  }

  process.on("message", (job: Job) => {
    const { folder } = job;
    unfinished++;
    supervise(job)
      .then(
        (result) => reply({ folder, result }),
        (error: unknown) => reply({ folder, error: messageOf(error) }),
      )
      .finally(() => {
        unfinished--;
        leaveIfDone();
      });
  });
  process.on("disconnect", () => {
    for (const each of running) if (!each.job.outlivesRunner) each.stop();
    leaveIfDone();
  });
  process.on("SIGTERM", () => {
    for (const each of running) each.stop();
    if (process.connected) process.disconnect();
  });
}

function reply(message: Reply): void {
  // With a callback, a runner that has just died is not an error here.
  if (process.connected) process.send?.(message, () => {});
}
