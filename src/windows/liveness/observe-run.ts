import { statSync } from "node:fs";
import { join } from "node:path";
import { type Places, runFolder, runLockFile } from "../../config/places.ts";
import type { Ending, RunRecord } from "../../engine/state/run-record.ts";
import { isSettled, type TaskRecord } from "../../engine/state/task-record.ts";
import { loadRun } from "../../engine/store/run-queries.ts";
import type { Journal } from "../../journal/journal.ts";
import { isLocked } from "../../journal/lock.ts";
import { listFolder } from "../../process/files.ts";
import { isJobRunning } from "../../process/jobs/adopt-job.ts";
import { identify, isAlive, type ProcessIdentity } from "../../process/process-table.ts";
import type { Authority } from "../authority.ts";
import { listInstances } from "../ledger/instances.ts";
import { loadWindow, type WindowSite } from "../site.ts";
import type { LivenessRecord } from "./liveness-record.ts";
import type { Posture, RunObservation, Standing } from "./observation.ts";

// A run leaves a folder for every check, and only its newest can still be running.
const NEWEST_JOBS = 256;

export function observePlan(
  site: WindowSite,
  record: LivenessRecord,
  { startedAt }: Standing,
): RunObservation {
  const seen = observeRun(site, record.run, startedAt ?? record.registeredAt);
  if (seen.posture.is !== "absent") return seen;
  // A plan with no task left is proved with no run at all.
  const window = loadWindow(site);
  const isProved = listInstances(window, site.now()).some(
    ({ id, duty }) => duty.binding.kind === "plan" && window.records[id]?.proofs.some(({ passed }) => passed),
  );
  return isProved ? { ...seen, posture: { is: "succeeded" } } : seen;
}

/** Reads the run's lock, its owner's process and its tables. `since` is the window's start. */
function observeRun({ journal, places, now }: Authority, id: string, since: number): RunObservation {
  // The lock first: an owner writes its ending before it lets go.
  const isHeld = isLocked(runLockFile(places, id));
  const saved = loadRun(journal, id);
  if (saved === undefined) return { posture: { is: "absent" }, attempt: 0 };

  const { run, tasks } = saved;
  const open = tasks.filter(({ isAttemptOpen }) => isAttemptOpen);
  return {
    posture: postureOf(run, isHeld, since),
    attempt: run.attempt,
    startedAt: run.startedAt,
    nextTask: tasks.find((task) => !isSettled(task))?.id,
    heartbeatAt: Math.max(run.startedAt, readModifiedTime(runLockFile(places, id))),
    waitsFor: findWait(places, run, now()),
    attemptAt:
      open.length === 0 ? undefined : Math.min(...open.map((task) => readAttemptTime(journal, id, task))),
  };
}

function postureOf(run: RunRecord, isHeld: boolean, since: number): Posture {
  const { ending, owner } = run;
  // The lock alone may be that of a `pawl gc` or a `pawl cancel`.
  if (ending === undefined && isHeld && isAlive(owner)) return { is: "running", pid: owner.pid };
  if ((run.endedAt ?? run.startedAt) < since) return { is: "absent" };
  if (ending === undefined) return { is: "dead", detail: "The runner died." };

  const { outcome, summary } = ending;
  if (outcome === "success") return { is: "succeeded" };
  if (outcome === "waiting") {
    return { is: Object.values(run.gates).some(({ answer }) => answer !== undefined) ? "answered" : "gated" };
  }
  return isAccident(ending, owner) ? { is: "dead", detail: summary } : { is: "ended", outcome, summary };
}

/** A terminal that closed, or a shutdown. Ctrl-C and a plain `kill` are somebody's decision. */
function isAccident({ outcome, summary }: Ending, owner: ProcessIdentity): boolean {
  if (outcome !== "interrupted") return outcome === "crashed";
  return (
    summary.includes("SIGHUP") || (summary.includes("SIGTERM") && owner.boot !== identify(process.pid).boot)
  );
}

/** Each of these has a limit of its own, or needs a person. */
function findWait(places: Places, run: RunRecord, now: number): string | undefined {
  if (Object.values(run.gates).some(({ answer }) => answer === undefined)) return "a gate's answer";
  if (Object.values(run.providers).some(({ parkedUntil }) => parkedUntil > now)) return "a provider's limit";
  const checks = join(runFolder(places, run.id), "checks");
  const jobs = listFolder(checks).sort(byJobOrder).slice(-NEWEST_JOBS);
  return jobs.some((name) => isJobRunning(join(checks, name))) ? "a check" : undefined;
}

/** A job's folder is named by its runner's start and its number, and a longer number is a larger one. */
function byJobOrder(left: string, right: string): number {
  const padded = (name: string): string => name.replace(/\d+$/, (number) => number.padStart(12, "0"));
  return padded(left) < padded(right) ? -1 : 1;
}

function readModifiedTime(file: string): number {
  return Math.floor(statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}

function readAttemptTime(journal: Journal, run: string, { id }: TaskRecord): number {
  const query = "SELECT max(at) FROM trail WHERE run = ? AND task = ? AND type = 'attempt.started'";
  return Number(journal.sql(query).pluck().get(run, id));
}
