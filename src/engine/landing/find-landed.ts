import { createCommit, type LoggedCommit, logCommits } from "../../git/commits.ts";
import { isAncestor, resolveCommit } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { sourcePartOf } from "../run-names.ts";
import type { RunState } from "../state/run-state.ts";
import { contractsIn, runTrailer } from "./trailers.ts";

/** How far back a run looks for its own commits. */
export const HISTORY_DEPTH = 20_000;

/**
 * The commits on the target that fulfil this source's contracts, by digest. They may have been made for
 * another target and merged. Another source's do not count, as two plans may word a task alike.
 */
export async function findLanded(
  repository: Repository,
  { run, tasks }: RunState,
  target: string,
): Promise<Map<string, string>> {
  const range = ["--ignore-missing", target, `^${target}~${HISTORY_DEPTH}`];
  const commits = await logCommits(repository, [
    "--fixed-strings",
    `--grep=${runTrailer(sourcePartOf(run.id))}`,
    ...range,
  ]);
  const landed = new Map(
    commits.flatMap(({ commit, message }) => contractsIn(message).map((digest) => [digest, commit])),
  );

  for (const { state, digest, commit } of tasks.values()) {
    if (state !== "landed" || commit === undefined || landed.has(digest)) continue;
    const twin = await findSameChange(repository, commit, target);
    if (twin !== undefined) landed.set(digest, twin);
  }
  return landed;
}

/** The contracts of these commits, if the target has them as one. GitHub's squash may write a message with no trailers. */
export async function findSquashed(
  repository: Repository,
  commits: LoggedCommit[],
  target: string,
): Promise<[string, string][]> {
  const [first, last] = [commits[0], commits.at(-1)];
  if (first === undefined || last === undefined || first.parent === target) return [];
  const whole = await createCommit(repository, {
    tree: `${last.commit}^{tree}`,
    parent: first.parent,
    message: "squash",
  });
  const twin = await findSameChange(repository, whole, target);
  if (twin === undefined) return [];
  return commits.flatMap(({ message }) => contractsIn(message)).map((digest) => [digest, twin]);
}

/** A person who rewords a commit may drop its trailers, and leave its change as it was. */
async function findSameChange(
  repository: Repository,
  commit: string,
  target: string,
): Promise<string | undefined> {
  if ((await resolveCommit(repository, commit)) === undefined) return undefined;
  // It is itself the twin that an earlier look found.
  if (await isAncestor(repository, commit, target)) return commit;
  const marks = await repository.git.text([
    "rev-list",
    "--cherry-mark",
    "--left-only",
    `${target}...${commit}`,
    `^${commit}^`,
  ]);
  return /^=(\w+)/m.exec(marks)?.[1];
}
