import { mkdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { traitsOf } from "../../agents/registry.ts";
import { messageOf } from "../../core/errors.ts";
import { readProduct } from "../../engine/attempts/read-product.ts";
import type { AttemptOrder } from "../../engine/executor.ts";
import { keepReportIn } from "../../engine/local/agent-product.ts";
import type { AttemptResult } from "../../engine/state/events.ts";
import { sweepSecrets } from "../../gates/secret-store.ts";
import { deleteRefs } from "../../git/refs.ts";
import { writeRecord } from "../../process/files.ts";
import { packText } from "../parcels.ts";
import type { SentAttempt } from "../protocol.ts";
import type { AttemptReply } from "../replies.ts";
import type { Assignment } from "./assignment.ts";
import { awaitSecret } from "./await-secret.ts";
import { type OpenAttempt, openAttemptFileOf } from "./open-attempts.ts";
import { type Station, workerRefOf } from "./station.ts";
import { packTranscript } from "./transcript.ts";

type Job = Assignment<SentAttempt>;

export async function workOnAttempt(station: Station, job: Job): Promise<AttemptReply> {
  const { slots, name, notify } = station;
  const { task, attempt, resume, lastSeat } = job.order;
  const isBound = resume !== undefined && !traitsOf(attempt.agent).resumesInOtherFolder;
  const wish = { home: lastSeat?.slot, insists: isBound };
  // Only `resume` is worth a wait for this worker. Any other repair can go to one that is free.
  if (resume !== undefined && attempt.action !== "resume" && slots.find(wish) === undefined)
    return { end: { how: "forgotten" }, denials: [] };

  const slot = await slots.take(task, wish, job.signal);
  if (slot === undefined)
    return { end: { how: "stopped" }, denials: [], seat: seatAfter(station, wish.home) };
  notify(`task ${task}: attempt ${attempt.number} (${attempt.action}) starts on ${name}`);
  const result = await runInSlot(station, job, slot).finally(() => slots.release(slot));
  notify(`task ${task}: ${result.end.how === "failed" ? result.end.failure.kind : result.end.how}`);

  try {
    return { ...(await handOver(station, job, result)), seat: seatAfter(station, slot) };
  } catch (error) {
    if (result.work === undefined) throw error;
    throw new Error(`${messageOf(error)} The work is on ${result.work.ref} in the clone of ${name}.`);
  }
}

/** A worker that is stopping keeps no seat, so the task goes on elsewhere from its saved work. */
function seatAfter({ name, stop }: Station, slot: number | undefined): AttemptReply["seat"] {
  return { worker: name, slot: stop.aborted ? undefined : slot };
}

async function runInSlot(station: Station, job: Job, slot: number): Promise<AttemptResult> {
  const { folder, terms, signal } = job;
  const { hasSecret, reporting, ...sent } = job.order;
  const { settings, warnings } = await station.settle(terms, sent.attempt.agent);
  const earlierFolder = join(folder, "earlier");
  mkdirSync(earlierFolder, { recursive: true });
  const order: AttemptOrder = {
    ...sent,
    attempt: { ...sent.attempt, slot },
    folder,
    ref: workerRefOf(station, basename(folder)),
    reporting: reporting && { earlier: keepReportIn(earlierFolder, reporting.earlier ?? "") },
    secret: hasSecret ? await awaitSecret(station, job) : undefined,
    onCheckpoint(text) {
      job.news.checkpoint = station.mask(text);
    },
  };
  const record: OpenAttempt = { order, terms };
  writeRecord(openAttemptFileOf(folder), record);
  try {
    const result = await station.workshop.executorFor(settings, folder).attempt(order, signal);
    rmSync(openAttemptFileOf(folder));
    // These name files in the folder.
    job.keepsFolder = (result.warnings ?? []).length > 0;
    const all = [...warnings, ...(result.warnings ?? [])];
    return { ...result, warnings: all.map((warning) => `On ${station.name}: ${warning}`) };
  } finally {
    sweepSecrets(station.places, job.id, []);
  }
}

async function handOver({ repository }: Station, job: Job, result: AttemptResult): Promise<AttemptReply> {
  const { exchange, folder } = job;
  const { work } = result;
  await job.confirmWanted();
  const product = readProduct(result.report);
  const [transcript, report] = await Promise.all([
    packTranscript(exchange, folder),
    product === undefined ? undefined : packText(exchange, product),
    work && exchange.publish([work.commit]),
  ]);
  if (work !== undefined) await deleteRefs(repository, [work.ref]);
  return { ...result, work: work && { commit: work.commit, message: work.message }, report, transcript };
}
