import { headOf } from "../../../src/engine/state/run-record.ts";
import { SUITE } from "../world/checks.ts";
import { ownChecks, runChecks, SETUP_FAILURE } from "./run-checks.ts";

export function* checkFinal(context, _command, signal) {
  const { world, state } = context;
  const { tip } = headOf(state.run);
  const ids = [...state.tasks.keys()];
  const allRed = yield* runChecks(context, tip, [...ownChecks(state, ids), SUITE], signal);
  if (world.goesWrong(0.2)) return [{ type: "run.blocked", failure: SETUP_FAILURE }];

  const expected = [tip, headOf(state.run).target, state.run.moveIntent?.to];
  if (!expected.includes(world.target)) return [{ type: "target.moved" }];

  const red = allRed.filter((check) => check !== SUITE || !state.run.inheritedRed.includes(check));
  for (const check of red) {
    const task = findOwner(state, ids, check);
    if (task !== undefined)
      return [{ type: "task.reopened", task, failure: { kind: "regression", message: check } }];
  }
  return [{ type: "final.checked", tip, red }];
}

function findOwner(state, ids: string[], check: string) {
  if (check !== SUITE) return ids.find((id) => ownChecks(state, [id]).includes(check));
  const last = ids.findLast((id) => state.task(id).integratedInBatch === state.run.batches);
  return last === undefined || state.spec(last).contract.leavesRed ? undefined : last;
}
