import { isUnfinished } from "../../../src/engine/state/run-record.ts";
import { isSettled } from "../../../src/engine/state/task-record.ts";
import type { World } from "./world.ts";

const HOUR_MS = 60 * 60 * 1000;

// A user who said "retry" for ever could keep any run from ending.
const PATIENCE_IN_EVENTS = 1500;

function moveTarget(world: World, commit: string) {
  world.target = commit;
  world.hasUnseenMove = true;
}

function commitFile(world: World, path: string, content: string) {
  const { git, target } = world;
  moveTarget(world, git.commit(target, { ...git.files(target), [path]: content }));
}

/** What may happen at any moment, whether or not a runner is alive. */
export const MEDDLING = {
  commit: (world) => commitFile(world, world.dice.pick(["notes", "a", "b"]), `user at ${world.now}`),
  "break the target": (world) => commitFile(world, "readme", "broken"),
  rewind: (world) => moveTarget(world, world.dice.pick(world.git.history(world.target))),
  "block or free the target"(world) {
    world.isTargetBlocked = !world.isTargetBlocked;
  },
  "jump the clock"(world) {
    world.now += world.dice.pick([-30, -1, 1, 30]) * HOUR_MS;
  },
  "cancel a task"({ journal, dice, now }) {
    const task = dice.pick([...journal.tasks.values()].filter((each) => !isSettled(each)));
    if (task === undefined) return;
    journal.append([{ type: "task.ended", task: task.id, state: "canceled", reason: "Canceled." }], now);
  },
  "cancel the run"({ journal, now }) {
    if (isUnfinished(journal.run)) journal.append([{ type: "run.canceled" }], now);
  },
};

/** What may happen between two starts. */
export const EDITS = {
  reword: ({ plan, dice }) => plan.reword(dice.below(plan.size)),
  insert: ({ plan, dice }) => plan.insert(dice.below(plan.size)),
  remove(world) {
    if (world.plan.size > 1) world.undoRemoval = world.plan.remove(world.dice.below(world.plan.size));
  },
  "put back": (world) => world.undoRemoval?.(),
  "change jobs"(world) {
    world.policy = { ...world.policy, jobs: 1 + world.dice.below(4) };
  },
};

export function doOneOf(world: World, actions) {
  const name = world.dice.pick(Object.keys(actions));
  world.reach(`user: ${name}`);
  actions[name](world);
}

/** A new version of a contract, sent to a run that is under way. */
export function amendTask(world: World) {
  const { plan, dice, journal } = world;
  const position = dice.below(plan.size);
  const task = journal.tasks.get(plan.specs()[position].id);
  if (task === undefined || isSettled(task)) return;
  plan.reword(position);
  world.reach(`amended: ${task.queued ? "queued" : task.state}`);
  const version = { contractVersion: task.contractVersion + 1, isUnverified: false, isFresh: false };
  const spec = plan.specs()[position];
  journal.append([{ type: "task.defined", task: task.id, spec, position, ...version }], world.now);
}

/** The first option always goes on; the last gives up. */
export function answerGate(world: World) {
  const { journal, dice } = world;
  const open = Object.values(journal.run.gates).filter(({ answer }) => answer === undefined);
  if (open.length === 0) return;
  const { id, options } = dice.pick(open).gate;
  const hasPatience = dice.chance(0.8) && journal.entries.length < PATIENCE_IN_EVENTS;
  const { name, takesText } = options.at(world.isCalm || hasPatience ? 0 : -1);
  const answer = { choice: name, text: takesText ? `reply to ${id}` : undefined };
  journal.append([{ type: "gate.answered", id, answer }], world.now);
}
