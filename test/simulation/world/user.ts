import { planAmendment, planSupersession } from "../../../src/engine/decide/steer.ts";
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

/** Picks a task that another process may still steer, and gives its place in the plan new text. */
function steer(world: World, verb: string, plan) {
  const { dice, journal } = world;
  const position = dice.below(world.plan.size);
  const task = journal.tasks.get(world.plan.specs()[position].id);
  if (task === undefined) return;
  try {
    planSupersession(journal.run, task, "");
  } catch {
    return world.reach(`${verb}: too late`);
  }
  if (task.isReplaced) return;
  world.plan.reword(position);
  world.reach(`${verb}: ${task.queued ? "queued" : task.state}`);
  // A regression's first commit may be on the target already.
  if (!world.git.history(world.target).some((commit) => world.git.read(commit).digest === task.digest))
    world.withdrawn.add(task.digest);
  journal.append(plan(task, world.plan.specs()[position]), world.now);
}

export function amendTask(world: World) {
  steer(world, "amended", (task, spec) => planAmendment(world.journal.run, task, spec));
}

/** Its replacement is the new text, which the next start finds in the plan. */
export function supersedeTask(world: World) {
  steer(world, "superseded", (task) => planSupersession(world.journal.run, task, "Replaced."));
}

/** The first option always goes on; the others refuse or give up. */
export function answerGate(world: World) {
  const { journal, dice } = world;
  const open = Object.values(journal.run.gates).filter(({ answer }) => answer === undefined);
  if (open.length === 0) return;
  const { id, options } = dice.pick(open).gate;
  const hasPatience = dice.chance(0.8) && journal.entries.length < PATIENCE_IN_EVENTS;
  const refusal = 1 + dice.below(options.length - 1);
  const { name, takesText } = options[world.isCalm || hasPatience ? 0 : refusal];
  const answer = { choice: name, text: takesText ? `reply to ${id}` : undefined };
  journal.append([{ type: "gate.answered", id, answer }], world.now);
}
