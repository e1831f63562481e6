import { createCommit, emptyTree, type LoggedCommit, logCommits } from "../../git/commits.ts";
import { branchRef, isAncestor, resolveCommit, treeOf } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import type { Sighting } from "../decide/reconcile.ts";
import type { Head, RunRecord } from "../state/run-record.ts";
import type { RunState } from "../state/run-state.ts";
import { findLanded, findSquashed, HISTORY_DEPTH } from "./find-landed.ts";
import { findUnseenTip, setAside, setAsideRef } from "./run-branch.ts";
import { contractsIn, runTrailer } from "./trailers.ts";

export interface Survey {
  head: Omit<Head, "red">;
  sighting: Sighting;
  /** A person has committed on the run's branch, and the target has moved on; Pawl cannot replay that. */
  needsRebase: boolean;
}

/** Reads from git where the run's branch and the target stand. A branch left behind is saved to a ref. */
export async function surveyBranch(repository: Repository, state: RunState): Promise<Survey> {
  const { run } = state;
  const target = await resolveCommit(repository, branchRef(run.target));
  const actual = await resolveCommit(repository, branchRef(run.branch));
  const tip = run.head ? ((await findUnseenTip(repository, run, run.head.tip)) ?? run.head.tip) : actual;
  const commits = tip === undefined ? [] : await listUnlanded(repository, run, tip, target);
  const onTarget = new Map(
    target === undefined
      ? []
      : [
          ...(await findSquashed(repository, commits, target)),
          ...(await findLanded(repository, state, target)),
        ],
  );

  const [first] = commits;
  const landed = target ?? run.head?.landed ?? first?.parent ?? (await startOfNewBranch(repository));
  const isWithdrawn = (digest: string): boolean => run.withdrawn?.includes(digest) ?? false;
  // A withdrawn commit leaves the branch in the same way as a moved target rebuilds it.
  const hasDiverged =
    commits.some(({ message }) => contractsIn(message).some(isWithdrawn)) ||
    (tip !== undefined && first !== undefined && !(await continuesFrom(repository, landed, first, tip)));
  const newTip = tip === undefined || first === undefined || hasDiverged ? landed : tip;
  if (hasDiverged && tip !== undefined) await setAside(repository, run, tip);
  if (actual !== undefined && (await findUnseenTip(repository, run, newTip)))
    await setAside(repository, run, actual);
  const ref = setAsideRef(run, tip ?? "");

  // A person may have cherry-picked it.
  const counts = (digest: string): boolean => !isWithdrawn(digest) && !(hasDiverged && onTarget.has(digest));
  const unlanded = await groupByContract(repository, commits, ref, counts);
  return {
    head: { tip: newTip, landed, target },
    sighting: { onTarget, unlanded, hasDiverged },
    needsRebase: hasDiverged && commits.some(({ message }) => !message.includes(runTrailer(run.id))),
  };
}

async function groupByContract(
  repository: Repository,
  commits: LoggedCommit[],
  ref: string,
  counts: (digest: string) => boolean,
): Promise<Sighting["unlanded"]> {
  const groups: Sighting["unlanded"] = new Map();
  for (const [order, { commit, parent, message }] of commits.entries()) {
    for (const digest of contractsIn(message).filter(counts)) {
      const work = { base: parent, commit, tree: await treeOf(repository, commit), ref, message, order };
      groups.set(digest, [...(groups.get(digest) ?? []), work]);
    }
  }
  return groups;
}

/** From the run's first commit that has not landed. Older ones missing from the target were dropped on purpose. */
async function listUnlanded(
  repository: Repository,
  run: RunRecord,
  tip: string,
  target: string | undefined,
): Promise<LoggedCommit[]> {
  const known = [target, run.head?.landed].flatMap((commit) => (commit === undefined ? [] : `^${commit}`));
  const commits = await logCommits(repository, [
    "--first-parent",
    `--max-count=${HISTORY_DEPTH}`,
    tip,
    ...known,
  ]);
  const first = commits.findIndex(({ message }) => message.includes(runTrailer(run.id)));
  if (first !== -1) return commits.slice(first);
  // A person's commits on top of work that has landed.
  const base = commits[0]?.parent;
  return base !== undefined && base === run.head?.tip ? commits : [];
}

/** Whether moving the target to the tip would add these commits and nothing else. */
async function continuesFrom(
  repository: Repository,
  landed: string,
  first: LoggedCommit,
  tip: string,
): Promise<boolean> {
  return (await isAncestor(repository, landed, tip)) && (await isAncestor(repository, first.parent, landed));
}

/** A target that does not exist yet starts at HEAD or, in a repository with no commit, at an empty one. */
async function startOfNewBranch(repository: Repository): Promise<string> {
  const head = await resolveCommit(repository, "HEAD");
  return (
    head ??
    createCommit(repository, {
      tree: await emptyTree(repository),
      message: "Start the repository",
      forLanding: true,
    })
  );
}
