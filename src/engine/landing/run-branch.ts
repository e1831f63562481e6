import { findCheckout } from "../../git/checkouts.ts";
import { branchRef, deleteRefs, isAncestor, resolveCommit, setRef } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { workRefsOf } from "../run-names.ts";
import type { EngineEvent } from "../state/events.ts";
import { headOf, type RunRecord } from "../state/run-record.ts";

// The run's branch is an ordinary one, so a person may check it out or commit on it at any time.

export function setAsideRef(run: RunRecord, commit: string): string {
  return `${workRefsOf(run.id)}/branches/${commit}`;
}

/** Keeps a tip that the run's branch is about to leave behind, and marks it as seen. */
export function setAside(repository: Repository, run: RunRecord, commit: string): Promise<void> {
  return setRef(repository, setAsideRef(run, commit), commit);
}

/** Where the branch is, if it holds commits that are neither under `tip` nor set aside. */
export async function findUnseenTip(
  repository: Repository,
  run: RunRecord,
  tip: string,
): Promise<string | undefined> {
  const actual = await resolveCommit(repository, branchRef(run.branch));
  if (actual === undefined || actual === tip) return undefined;
  const isSetAside = (await resolveCommit(repository, setAsideRef(run, actual))) !== undefined;
  return isSetAside || (await isAncestor(repository, actual, tip)) ? undefined : actual;
}

/** Returns the event that says why the branch was not moved, if it was not. */
export async function moveRunBranch(
  repository: Repository,
  run: RunRecord,
  to: string,
): Promise<EngineEvent | undefined> {
  const checkout = await findCheckout(repository, run.branch);
  if (checkout !== undefined) {
    const message = `The run's own branch, ${run.branch}, is checked out in ${checkout.folder}.`;
    return {
      type: "run.blocked",
      failure: { kind: "branch-diverged", message, fix: "Switch to another branch there." },
    };
  }
  if (await findUnseenTip(repository, run, headOf(run).tip)) return { type: "target.moved" };
  await setRef(repository, branchRef(run.branch), to);
  return undefined;
}

/** A branch with nothing left to land only clutters the user's list. */
export async function tidyRunBranch(repository: Repository, run: RunRecord): Promise<void> {
  const { head, branch } = run;
  if (head === undefined || head.tip !== head.landed) return;
  if ((await findUnseenTip(repository, run, head.tip)) || (await findCheckout(repository, branch))) return;
  await deleteRefs(repository, [branchRef(branch)]);
}
