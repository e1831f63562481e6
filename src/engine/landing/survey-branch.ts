import { createCommit, emptyTree, type LoggedCommit, logCommits } from "../../git/commits.ts";
import { branchRef, isAncestor, resolveCommit, setRef, treeOf } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import type { Sighting } from "../decide/reconcile.ts";
import { workRefsOf } from "../run-names.ts";
import type { Head, RunRecord } from "../state/run-record.ts";
import { contractsIn, runTrailer } from "./trailers.ts";

/** How far back on the target a run looks for its own commits. */
const HISTORY_DEPTH = 20_000;

export interface Survey {
  head: Omit<Head, "red">;
  sighting: Sighting;
  /** A person has committed on the run's branch, and the target has moved on; Pawl cannot replay that. */
  needsRebase: boolean;
}

/** Reads from git where the run's branch and the target stand. A branch left behind is saved to a ref. */
export async function surveyBranch(repository: Repository, run: RunRecord): Promise<Survey> {
  const target = await resolveCommit(repository, branchRef(run.target));
  const tip = run.head?.tip ?? (await resolveCommit(repository, branchRef(run.branch)));
  const onTarget = await findOnTarget(repository, run.id, target);

  const commits = tip === undefined ? [] : await listUnlanded(repository, run, tip, target);
  const [first] = commits;
  const landed = target ?? run.head?.landed ?? first?.parent ?? (await startOfNewBranch(repository));
  const isWithdrawn = (digest: string): boolean => run.withdrawn?.includes(digest) ?? false;
  // A withdrawn commit leaves the branch in the same way as a moved target rebuilds it.
  const hasDiverged =
    commits.some(({ message }) => contractsIn(message).some(isWithdrawn)) ||
    (tip !== undefined && first !== undefined && !(await continuesFrom(repository, landed, first, tip)));
  const ref = `${workRefsOf(run.id)}/branches/${tip}`;
  if (hasDiverged && tip !== undefined) await setRef(repository, ref, tip);

  const unlanded: Sighting["unlanded"] = new Map();
  for (const [order, { commit, parent, message }] of commits.entries()) {
    // A person may have cherry-picked it.
    for (const digest of contractsIn(message).filter((each) => !(hasDiverged && onTarget.has(each)))) {
      if (isWithdrawn(digest)) continue;
      const work = { base: parent, commit, tree: await treeOf(repository, commit), ref, message, order };
      unlanded.set(digest, [...(unlanded.get(digest) ?? []), work]);
    }
  }
  return {
    head: { tip: tip === undefined || first === undefined || hasDiverged ? landed : tip, landed, target },
    sighting: { onTarget, unlanded, hasDiverged },
    needsRebase: hasDiverged && commits.some(({ message }) => !message.includes(runTrailer(run.id))),
  };
}

async function findOnTarget(
  repository: Repository,
  run: string,
  target: string | undefined,
): Promise<Map<string, string>> {
  if (target === undefined) return new Map();
  const range = ["--ignore-missing", target, `^${target}~${HISTORY_DEPTH}`];
  const commits = await logCommits(repository, ["--fixed-strings", `--grep=${runTrailer(run)}`, ...range]);
  return new Map(
    commits.flatMap(({ commit, message }) => contractsIn(message).map((digest) => [digest, commit])),
  );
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
  return first === -1 ? [] : commits.slice(first);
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
