import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { runFolder, runLockFile } from "../../config/places.ts";
import { safeName } from "../../core/names.ts";
import { workRefsOf } from "../../engine/run-names.ts";
import { isUnfinished, type RunRecord } from "../../engine/state/run-record.ts";
import { listRuns, listTasks, loadRun } from "../../engine/store/run-queries.ts";
import { claimantOf, listPools, releasePool, tryClaim } from "../../engine/workspaces/pool-claim.ts";
import { Workspace } from "../../engine/workspaces/workspace.ts";
import { branchRef, deleteRefs, isAncestor, listRefs, resolveCommit } from "../../git/refs.ts";
import { openRepository, type Repository } from "../../git/repository.ts";
import { tryLock, withLock } from "../../journal/lock.ts";
import { loopFolderOf, tickFolderOf } from "../../loops/loop.ts";
import { listEveryLoop, readTick } from "../../loops/store/loop-queries.ts";
import { listFolder } from "../../process/files.ts";
import { removeFolder } from "../../process/remove-folder.ts";
import { listOpenAttempts } from "../../remote/worker/open-attempts.ts";
import { DRAFTS } from "../runs/commission-draft.ts";
import type { Session } from "../session.ts";

const COLLECTOR = "gc";

interface Collected {
  workspaces: number;
  refs: number;
  transcripts: number;
  /** What was left alone, and why. */
  kept: string[];
}

/** Frees idle workspaces, old ticks' output, and landed tasks' snapshots and transcripts. Unlanded work stays. */
export async function collectGarbage(session: Session, olderThanMs: number): Promise<Collected> {
  const repository = await openRepository(session.place);
  const collected: Collected = { workspaces: 0, refs: 0, transcripts: 0, kept: [] };
  await withLock(runLockFile(session.places, COLLECTOR), async () => {
    for (const pool of listPools(session.places)) await collectPool(session, repository, pool, collected);
    for (const run of listRuns(session.journal)) {
      if (Date.now() - (run.endedAt ?? Date.now()) < olderThanMs) continue;
      await unlessRunning(session, run.id, () => collectRun(session, repository, run, collected));
    }
    await unlessRunning(session, DRAFTS, () => collectDrafts(session, olderThanMs, collected));
    await collectTicks(session, olderThanMs, collected);
  });
  return collected;
}

/** Holds the run's lock meanwhile, so that it cannot start. */
async function unlessRunning({ places }: Session, run: string, work: () => Promise<void>): Promise<boolean> {
  const lock = tryLock(runLockFile(places, run));
  if (lock !== undefined) await work().finally(lock.release);
  return lock !== undefined;
}

async function collectPool(
  session: Session,
  repository: Repository,
  pool: string,
  collected: Collected,
): Promise<void> {
  const empty = async (): Promise<void> => {
    for (const name of listFolder(pool).filter((each) => each.endsWith(".json"))) {
      await new Workspace(repository, session.places, join(pool, name.slice(0, -".json".length))).remove();
      collected.workspaces++;
    }
    releasePool(pool);
  };
  const claimant = tryClaim(pool, COLLECTOR) ? COLLECTOR : claimantOf(pool);
  if (claimant === undefined) return;
  if (claimant === COLLECTOR) return empty();

  const isIdle = await unlessRunning(session, claimant, async () => {
    const hasUnsavedWork = loadRun(session.journal, claimant)?.tasks.some(
      ({ isAttemptOpen }) => isAttemptOpen,
    );
    if (hasUnsavedWork)
      collected.kept.push(
        `${pool}: it holds unsaved work. Run the plan again, or \`pawl cancel ${claimant}\`.`,
      );
    else if (listOpenAttempts(session.places, claimant).length > 0)
      collected.kept.push(`${pool}: it holds unsaved work. Start the worker again.`);
    else await empty();
  });
  if (!isIdle) collected.kept.push(`${pool}: ${claimant} is using it.`);
}

async function collectRun(
  { journal, places }: Session,
  repository: Repository,
  run: RunRecord,
  collected: Collected,
): Promise<void> {
  const target = await resolveCommit(repository, branchRef(run.target));
  const refs = await listRefs(repository, workRefsOf(run.id));
  const tasks = listTasks(journal, run.id);
  const spent: string[] = [];
  for (const { id, state, commit, report } of tasks) {
    // A report is its task's product, and lies among its transcripts.
    if (report !== undefined) continue;
    const own = refs.filter((ref) => ref.startsWith(`${workRefsOf(run.id)}/tasks/${safeName(id)}/`));
    const folder = join(runFolder(places, run.id), "tasks", safeName(id));
    // Or git would be asked again, each time, about every task that ever landed.
    if (own.length === 0 && !existsSync(folder)) continue;
    if (state !== "verified" && !(state === "landed" && (await isOnTarget(repository, commit, target))))
      continue;
    spent.push(...own);
    collected.transcripts += listFolder(folder).length;
    await removeFolder(folder);
  }
  // The journal keeps each verdict, and the end of the output of each failure.
  if (!isUnfinished(run)) await removeFolder(join(runFolder(places, run.id), "checks"));
  if (await deleteRefs(repository, spent)) collected.refs += spent.length;
  if (refs.length > spent.length) collected.kept.push(`${workRefsOf(run.id)}/: work that has not landed.`);
}

async function collectDrafts({ places }: Session, olderThanMs: number, collected: Collected): Promise<void> {
  const folder = runFolder(places, DRAFTS);
  // Each transcript is named by the time that it began.
  for (const name of listFolder(folder).filter((each) => Date.now() - Number(each) >= olderThanMs)) {
    await removeFolder(join(folder, name));
    collected.transcripts++;
  }
}

/** A tick that is under way has not ended, so this needs no loop's lock. */
async function collectTicks(
  { journal, places }: Session,
  olderThanMs: number,
  collected: Collected,
): Promise<void> {
  for (const { name, last } of listEveryLoop(journal)) {
    for (const tick of listFolder(loopFolderOf(places, name)).map(Number)) {
      const endedAt = readTick(journal, name, tick)?.endedAt;
      // The last one explains the state that the loop is in.
      if (tick === last?.tick || endedAt === undefined || Date.now() - endedAt < olderThanMs) continue;
      // Not `removeFolder`, which starts a process: there may be thousands.
      await rm(tickFolderOf(places, name, tick), { recursive: true, force: true });
      collected.transcripts++;
    }
  }
}

/** The journal may be out of date, as a person can reset the target. */
async function isOnTarget(repository: Repository, commit?: string, target?: string): Promise<boolean> {
  const existing = commit === undefined ? undefined : await resolveCommit(repository, commit);
  return existing !== undefined && target !== undefined && isAncestor(repository, existing, target);
}
