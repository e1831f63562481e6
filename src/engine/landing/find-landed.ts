import { logCommits } from "../../git/commits.ts";
import { resolveCommit } from "../../git/refs.ts";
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

/** A person who rewords a commit may drop its trailers, and leave its change as it was. */
async function findSameChange(
  repository: Repository,
  commit: string,
  target: string,
): Promise<string | undefined> {
  if ((await resolveCommit(repository, commit)) === undefined) return undefined;
  const marks = await repository.git.text([
    "rev-list",
    "--cherry-mark",
    "--left-only",
    `${target}...${commit}`,
    `^${commit}^`,
  ]);
  return /^=(\w+)/m.exec(marks)?.[1];
}
