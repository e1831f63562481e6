import { headOf } from "../../../src/engine/state/run-record.ts";
import { checkTargetMove } from "../laws/side-effects.ts";

export function* advance({ world, state, record }, { isLastTry }) {
  const { tip, target } = headOf(state.run);
  const tasks = [...state.tasks.values()].filter((task) => task.state === "integrated").map(({ id }) => id);
  const obstacle = { reason: "your own changes are in the way", fix: "Commit them" };
  const blocked = [{ type: "advance.blocked", tip, obstacle, isLastTry }];
  yield "before the intent";

  if (world.lookAtTarget() !== target) return [{ type: "target.moved" }];
  if (world.isTargetBlocked) return blocked;
  record({ type: "advance.started", from: target, to: tip });
  if (state.run.moveIntent === undefined) return [];
  yield "after the intent";

  if (world.target !== target) return blocked;
  checkTargetMove(world, tip);
  world.target = tip;
  yield "after the target moved";
  return [{ type: "advance.done", to: tip, tasks }];
}
