import { realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { sha256 } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import { pathsOverlap } from "../../core/paths.ts";
import { foldText } from "../../core/text.ts";
import { readAgentFile } from "../../engine/local/agent-report.ts";
import { attemptOf, isDone, type TaskRecord } from "../../engine/state/task-record.ts";
import { listTasks } from "../../engine/store/run-queries.ts";
import { readDefinitions } from "../../engine/store/trail.ts";
import { claimantOf, listPools } from "../../engine/workspaces/pool-claim.ts";
import { resolveCommit } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Authority } from "../authority.ts";
import type { LivenessRecord, WorkReceipt } from "./liveness-record.ts";
import { isReceipted } from "./liveness-store.ts";

const LARGEST_FILE_BYTES = 8 * 1024 * 1024;

export type Artifact = Omit<WorkReceipt, "sequence" | "at">;

type Site = Authority & { repository: Repository };

/** The run's commits and snapshots that have no receipt. A change of spacing alone is no work. */
export async function listNewArtifacts(site: Site, record: LivenessRecord): Promise<Artifact[]> {
  const fresh: Artifact[] = [];
  for (const task of listTasks(site.journal, record.run)) {
    const artifact = artifactsOf(task, record)[0];
    if (artifact === undefined || isReceipted(site.journal, record.window, artifact.digest)) continue;
    if (await isSubstantial(site.repository, task, artifact)) fresh.push(artifact);
  }
  return fresh;
}

/** `reference` is a commit of the run's, or a file that a task under way names. */
export async function findArtifact(site: Site, record: LivenessRecord, reference: string): Promise<Artifact> {
  const tasks = listTasks(site.journal, record.run);
  const commit = await resolveCommit(site.repository, reference);
  for (const task of tasks) {
    const artifact =
      artifactsOf(task, record).find((each) => each.artifact === commit) ??
      (await readTaskFile(site, record.run, task, posix.normalize(reference)));
    if (artifact !== undefined && (await isSubstantial(site.repository, task, artifact))) return artifact;
  }
  const problem = {
    message: `"${reference}" is no work that run ${record.run} has done in this window.`,
    fix: "Name one of its commits, or a file that a running task names and has changed in more than spacing.",
  };
  throw new InputError(problem, "refused");
}

/** The weightier first. */
function artifactsOf(task: TaskRecord, { registeredAt }: LivenessRecord): Artifact[] {
  const { id, commit, work, startedAt, endedAt = Number.POSITIVE_INFINITY } = task;
  if (startedAt === undefined || endedAt < registeredAt) return [];
  const artifacts: Artifact[] = [];
  if (commit !== undefined && isDone(task))
    artifacts.push({ task: id, kind: "commit", artifact: commit, digest: sha256(commit) });
  if (work !== undefined)
    artifacts.push({ task: id, kind: "snapshot", artifact: work.commit, digest: sha256(work.tree) });
  return artifacts;
}

async function isSubstantial(
  { git }: Repository,
  { work }: TaskRecord,
  { kind }: Artifact,
): Promise<boolean> {
  if (kind !== "snapshot" || work === undefined) return true;
  const diff = ["diff", "--quiet", "--no-ext-diff", "--ignore-all-space", "--ignore-blank-lines"];
  return (await git.attempt([...diff, work.base, work.commit])).exitCode === 1;
}

async function readTaskFile(
  site: Site,
  run: string,
  task: TaskRecord,
  path: string,
): Promise<Artifact | undefined> {
  const pool = listPools(site.places).find((each) => claimantOf(each) === run);
  const isNamed =
    task.isAttemptOpen && listNamedFiles(site.journal, run, task).some((name) => pathsOverlap(name, path));
  if (pool === undefined || !isNamed || /^(\.\.)?\//.test(path)) return undefined;

  const { slot, base } = attemptOf(task);
  const file = join(realpathSync(pool), `agent-${slot}`, path);
  const text = foldText(readAgentFile(file, LARGEST_FILE_BYTES));
  // A folder on the way may be a link that leads out of the workspace.
  if (text === "" || realpathSync(file) !== file) return undefined;
  const before = await site.repository.git.attempt(["cat-file", "blob", `${base}:${path}`]);
  return text === foldText(before.stdout)
    ? undefined
    : { task: task.id, kind: "file", artifact: path, digest: sha256(text) };
}

function listNamedFiles(journal: Journal, run: string, { id }: TaskRecord): string[] {
  return readDefinitions(journal, run, id)[0]?.spec.contract.files ?? [];
}
