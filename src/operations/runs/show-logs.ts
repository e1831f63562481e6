import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { renderTranscript } from "../../agents/render-transcript.ts";
import type { AgentChoice } from "../../agents/types.ts";
import type { Host } from "../../app/host.ts";
import type { Session } from "../../app/session.ts";
import { runLockFile } from "../../config/places.ts";
import { attemptFolderOf } from "../../engine/run-names.ts";
import { isSettled } from "../../engine/state/task-record.ts";
import { findRunOfTask, findTask, readTask } from "../../engine/store/run-queries.ts";
import { isLocked } from "../../journal/lock.ts";
import { listFolder, readRecord } from "../../process/files.ts";
import { isJobRunning } from "../../process/jobs/adopt-job.ts";
import { followOutput } from "../../process/jobs/follow-output.ts";
import { jobFile } from "../../process/jobs/job.ts";
import { defineOperation } from "../operation.ts";

const POLL_MS = 100;

const input = z.object({
  task: z.string(),
  run: z.string().optional(),
  follow: z.boolean().optional(),
  raw: z.boolean().optional(),
});

type Input = z.output<typeof input>;

/** Streams the transcripts of a task's attempts to the host, oldest first. */
export const showLogs = defineOperation({
  name: "logs",
  summary: "Show the transcripts of a task's attempts.",
  authority: "anyone",
  readOnly: true,
  input,
  output: z.object({
    run: z.string(),
    task: z.string(),
    transcripts: z.array(z.object({ attempt: z.string(), file: z.string() })),
  }),
  async run(options, session, host) {
    const { journal, places } = session;
    const { task } = options;
    const run = findRunOfTask(journal, task, options.run).id;
    findTask(journal, run, task);

    const taskFolder = dirname(attemptFolderOf(places, run, task, "any"));
    const shown = new Map<string, string>();
    for (;;) {
      const mayGoOn = options.follow && isAtWork(session, run, task);
      const attempts = listFolder(taskFolder).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
      for (const attempt of attempts.filter((each) => !shown.has(each))) {
        const folder = join(taskFolder, attempt);
        if (await showAttempt(attempt, folder, options, host)) shown.set(attempt, jobFile(folder, "output"));
      }
      if (!mayGoOn)
        return { run, task, transcripts: [...shown].map(([attempt, file]) => ({ attempt, file })) };
      await sleep(POLL_MS);
    }
  },
});

function isAtWork({ journal, places }: Session, run: string, id: string): boolean {
  const task = readTask(journal, run, id);
  return task !== undefined && !isSettled(task) && isLocked(runLockFile(places, run));
}

/** Returns false for an attempt whose agent has not started. */
async function showAttempt(
  attempt: string,
  folder: string,
  { follow, raw }: Input,
  host: Host,
): Promise<boolean> {
  if (readRecord(jobFile(folder, "started")) === undefined) return false;
  const agent = readRecord<AgentChoice>(join(folder, "agent.json"));
  const renderer = raw || agent === undefined ? undefined : renderTranscript(agent);
  const show = (lines: (string | undefined)[]): Promise<void> =>
    host.stream(lines.flatMap((line) => (line === undefined ? [] : `${line}\n`)).join(""));

  if (!raw) await show([`== attempt ${attempt} ==`]);
  for await (const text of followOutput(folder, () => follow === true && isJobRunning(folder))) {
    const lines = text.replace(/\n$/, "").split("\n");
    await show(renderer ? lines.map((line) => renderer.render(line)) : lines);
  }
  await show([renderer?.flush()]);
  return true;
}
