import { attemptOf } from "../../../src/engine/state/task-record.ts";
import { checkAgentStart } from "../laws/side-effects.ts";
import { mendSuite, productOf } from "../world/checks.ts";

const AGENT_FAILURES = ["agent-idle", "agent-timeout", "agent-crash", "hook-failed", "needs-input", "budget"];
const TURNED_AWAY = ["rate-limited", "provider-unavailable", "auth"];

/** Ways to finish, and to leave work that is not quite right. */
const BAD_WORK = {
  "do nothing": undefined,
  "write it wrong": (files, digest) => Object.assign(files, { [productOf(digest)]: "bad" }),
  "break the suite": (files, digest) => Object.assign(files, { [`extra/${digest}`]: "broken" }),
  "take a risk": (files, digest) => Object.assign(files, { [`extra/${digest}`]: "risky" }),
  "edit an unnamed file": (files, digest) => Object.assign(files, { a: digest }),
  "undo another task"(files, digest) {
    const other = Object.keys(files).find((path) => files[path] === "good" && path !== productOf(digest));
    if (other !== undefined) files[other] = "bad";
  },
};

export const MISBEHAVIOURS = [
  ...AGENT_FAILURES,
  ...TURNED_AWAY,
  ...Object.keys(BAD_WORK),
  ...Object.keys(BAD_WORK),
  "setup-failed",
  "forget",
];

/** Adopts the attempt's agent or starts it, then saves what it left. */
export function* attempt({ world, state }, command, signal) {
  const task = state.task(command.task);
  const { id, slot, base, provider } = attemptOf(task);
  const name = `${task.id}/${id}`;
  const ended = (result) => [
    { type: "attempt.ended", task: task.id, attemptId: id, provider, denials: [], ...result },
  ];
  yield "before the agent";

  if (world.agents.has(name)) world.reach("agent: adopted");
  else {
    if (signal.aborted) return ended({ end: { how: "stopped" } });
    const deed = chooseDeed(world, task);
    if (deed === "setup-failed") return ended({ end: failed(world, deed) });
    checkAgentStart(world, task);
    world.agents.set(name, invoke(world, task, state.findSpec(task.id), deed));
    world.unsaved.set(slot, name);
  }
  const agent = world.agents.get(name);
  while (!agent.isOver) {
    yield "while the agent runs";
    if (signal.aborted) agent.end = { how: "stopped" };
    agent.isOver = signal.aborted || world.dice.chance(0.6);
  }

  const commit = world.git.commit(base, agent.files);
  const ref = `snapshots/${name}`;
  world.git.refs.set(ref, commit);
  world.unsaved.delete(slot);
  yield "after the snapshot";
  const work = { base, commit, tree: world.git.read(commit).tree, ref, message: task.digest };
  return ended({ end: agent.end, work, usage: agent.usage, conversation: { id: name } });
}

function chooseDeed(world, { digest }) {
  if (world.isCalm) return undefined;
  return world.plan.habitOf(digest) ?? (world.goesWrong() ? world.dice.pick(MISBEHAVIOURS) : undefined);
}

function invoke(world, task, spec, deed) {
  const { base, provider } = task.attempt;
  const files = task.work ? world.git.replay(task.work, base).files : world.git.files(base);
  if (deed === "forget") return { files, end: { how: "forgotten" }, usage: {} };
  if (TURNED_AWAY.includes(deed)) return { files, end: failed(world, deed, provider), usage: {} };

  if (deed !== "do nothing" && spec !== undefined) doTask(world, files, task, spec.contract);
  BAD_WORK[deed]?.(files, task.digest);
  const end = AGENT_FAILURES.includes(deed) ? failed(world, deed) : { how: "finished" };
  return { files, end, usage: { costUsd: world.dice.pick([0.1, 0.5, 1, undefined]) } };
}

function doTask(world, files, { digest, brief }, contract) {
  if (world.isCalm || brief.failure !== undefined || world.dice.chance(0.4)) mendSuite(files);
  files[productOf(digest)] = "good";
  for (const path of contract.files) files[path] = digest;
  if (contract.leavesRed && brief.failure === undefined) files[`tests/${digest}`] = "broken";
}

function failed({ dice, now }, kind, provider?) {
  const resetsAt = kind === "rate-limited" ? now + dice.pick([-1000, 1000, 3_600_000]) : undefined;
  return { how: "failed", failure: { kind, message: `${kind} ${dice.below(2)}`, provider, resetsAt } };
}
