import { InputError } from "../core/errors.ts";
import { listSome } from "../core/text.ts";
import { listTasks, readRun } from "../engine/store/run-queries.ts";
import { treeOf } from "../git/refs.ts";
import { diffTrees } from "../git/trees.ts";
import { isRefusal } from "../trackers/github/explain-failure.ts";
import { type MergeMethod, mergePull, openOrUpdatePull } from "../trackers/github/pull-requests.ts";
import { type CiCheck, explainCi, readCi } from "../trackers/github/read-ci.ts";
import { fitBody } from "../trackers/vet.ts";
import { type Decision, decideStep, MOST_REBUILDS, type Step } from "./decide-step.ts";
import { describeEvidence, listEvidence } from "./describe-evidence.ts";
import type { PullDesk } from "./desk.ts";
import { lookAt } from "./poll-pulls.ts";
import type { Pull, PullEvent, Verified } from "./pull.ts";
import { readPull, recordPull } from "./pull-store.ts";
import { fetchBase, pushCommit } from "./remote-branch.ts";
import { drawUpRevision, markProgress, readSpecs } from "./revisions.ts";

export function decideFor(
  { journal, settings, now }: Pick<PullDesk, "journal" | "settings" | "now">,
  pull: Pull,
): Decision {
  return decideStep({ pull, run: readRun(journal, pull.run), settings, now: now() });
}

/** Each step is safe to perform again. The caller holds the run's lock. */
export function performStep(desk: PullDesk, pull: Pull, step: Step): Promise<void> {
  switch (step.do) {
    case "run":
      return desk.runAgain(pull);
    case "push":
      return push(desk, pull, step);
    case "describe":
      return describe(desk, pull);
    case "revise":
      return revise(desk, pull);
    case "rebuild":
      return rebuild(desk, pull);
    case "merge":
      return merge(desk, pull, step.method);
  }
}

function record({ journal, now }: PullDesk, { run }: Pull, event: PullEvent): void {
  recordPull(journal, run, event, now());
}

function headOf({ run, head }: Pull): Verified {
  if (head === undefined) throw new Error(`Nothing of run ${run} has been pushed.`);
  return head;
}

async function push(
  desk: PullDesk,
  pull: Pull,
  { commit, base }: Omit<Verified, "isUnverified">,
): Promise<void> {
  const { remote, journal } = desk;
  if ((await treeOf(remote.repository, commit)) === (await treeOf(remote.repository, base)))
    return record(desk, pull, { type: "pull.emptied", commit });
  if (!pull.offered.includes(commit)) record(desk, pull, { type: "pull.pushing", commit });
  await pushCommit(remote, pull.branch, commit, pull.offered);
  const isUnverified = listTasks(journal, pull.run).some((task) => task.isUnverified);
  record(desk, pull, { type: "pull.pushed", head: { commit, base, isUnverified } });
}

async function describe(desk: PullDesk, pull: Pull): Promise<void> {
  const { journal, remote, client } = desk;
  const { commit } = headOf(pull);
  const evidence = listEvidence(journal, pull.run, await treeOf(remote.repository, commit));
  const parts = [
    pull.item && `For ${pull.item}.`,
    describeEvidence(journal, pull.run, evidence),
    `This holds for commit ${commit}. Pawl rewrites this text each time that it pushes.`,
  ];
  const body = fitBody(parts.filter(Boolean).join("\n\n"));
  record(desk, pull, { type: "pull.describing", commit });
  const opened = await openOrUpdatePull(client, { ...pull, head: commit, body });
  record(desk, pull, { type: "pull.described", commit, ...opened });
}

async function revise(desk: PullDesk, pull: Pull): Promise<void> {
  const { journal, client, remote } = desk;
  const { commit, base } = headOf(pull);
  const failedIn = (checks: CiCheck[] = []): string[] =>
    checks.filter(({ state }) => state === "failed").map(({ name }) => name);
  const failed = failedIn(pull.sighting?.checks);
  const inherited = failedIn(await readCi(client, base));
  // What was red before this work costs no attempt.
  if (failed.every((name) => inherited.includes(name))) {
    if ((await fetchBase(remote, pull.base)) !== base) return rebuild(desk, pull);
    throw new InputError({
      message: `CI fails on pull request #${pull.number} (${listSome(failed)}), as it does on ${pull.base} itself.`,
      fix: `Mend ${pull.base}, then run \`pawl pr watch ${pull.run}\`.`,
    });
  }
  const revision = drawUpRevision(
    pull,
    readSpecs(journal, pull.run),
    failed,
    await explainCi(client, commit),
  );
  record(desk, pull, { type: "pull.reworking", revision, ...markProgress(journal, pull.run) });
}

async function rebuild(desk: PullDesk, pull: Pull): Promise<void> {
  if (pull.rebuilds >= MOST_REBUILDS) {
    throw new InputError({
      message: `Pull request #${pull.number} was rebuilt ${MOST_REBUILDS} times, and is behind ${pull.base} again.`,
      fix: "Merge it yourself, or run the same command again at a quieter time.",
    });
  }
  record(desk, pull, { type: "pull.reworking", ...markProgress(desk.journal, pull.run) });
}

async function merge(desk: PullDesk, pull: Pull, method: MergeMethod): Promise<void> {
  const { journal, client, remote } = desk;
  const { repository } = remote;
  const { number = 0 } = pull;
  const { commit, base } = headOf(pull);
  const baseNow = await fetchBase(remote, pull.base);
  // The last poll may be old, and a crash may have come after the merge.
  await lookAt(desk, pull);
  if (decideFor(desk, readPull(journal, pull.run) ?? pull).do !== "merge") return;
  // Merged onto anything else, it would make a tree that no check has seen.
  if (baseNow !== base) return rebuild(desk, pull);

  const objection = desk.vetMerge(await diffTrees(repository, base, commit));
  if (objection !== undefined) throw new InputError(objection);

  // A squashed commit keeps the trailers, which say that the tasks are done.
  const message = await repository.git.text(["log", "--reverse", "--format=%B", `${base}..${commit}`]);
  record(desk, pull, { type: "pull.merging", commit });
  try {
    const merged = await mergePull(client, { number, head: commit, method, message });
    await fetchBase(remote, pull.base);
    const isRaced = (await treeOf(repository, merged)) !== (await treeOf(repository, commit));
    record(desk, pull, { type: "pull.merged", commit: merged, isRaced });
  } catch (error) {
    if (!isRefusal(error, 405, 409)) throw error;
    // A repeat of a merge whose answer was lost is refused too.
    await lookAt(desk, pull);
    throw new InputError({
      message: error.message,
      fix: `Give ${pull.url} what it needs, such as a review. Pawl then tries again.`,
    });
  }
}
