import { landingLockFile } from "../../config/places.ts";
import { inspectMove, moveBranch } from "../../git/move-branch.ts";
import { branchRef, resolveCommit } from "../../git/refs.ts";
import { withLock } from "../../journal/lock.ts";
import type { RunContext } from "../run-context.ts";
import type { EngineEvent } from "../state/events.ts";
import { headOf } from "../state/run-record.ts";

/** Moves the target to the tip of the run's branch, unless that would disturb the user. */
export function advanceTarget(context: RunContext, isLastTry: boolean): Promise<EngineEvent[]> {
  const { state, repository, places } = context;
  // Taken now, before any wait: this is the tip that was found green.
  const { tip, target } = headOf(state.run);
  const tasks = state.inState("integrated").map(({ id }) => id);
  const move = { branch: state.run.target, from: target, to: tip };

  return withLock(landingLockFile(places, move.branch), async (): Promise<EngineEvent[]> => {
    if ((await resolveCommit(repository, branchRef(move.branch))) !== move.from)
      return [{ type: "target.moved" }];

    const objection = await context.settings.vetAdvance?.(move);
    if (objection !== undefined) return [{ type: "advance.blocked", tip, obstacle: objection, isLastTry }];

    const inspection = await inspectMove(repository, move);
    if (inspection.obstacle === undefined)
      context.record({ type: "advance.started", from: move.from, to: tip });
    // Writing the intent takes in what other processes wrote, such as an amendment.
    if (state.run.hasTargetMoved && state.run.moveIntent === undefined) return [];
    const obstacle = inspection.obstacle ?? (await moveBranch(repository, move, inspection.checkout));
    return [
      obstacle
        ? { type: "advance.blocked", tip, obstacle, isLastTry }
        : { type: "advance.done", to: tip, tasks },
    ];
  });
}
