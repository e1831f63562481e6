import { deepStrictEqual } from "node:assert";
import { hasFailed, isDone } from "../../../src/engine/state/task-record.ts";
import { passes, SUITE } from "../world/checks.ts";
import { uphold } from "./uphold.ts";

export function checkEnding(world, { outcome, summary, next }, specs) {
  const { journal, unsaved } = world;
  const tasks = [...journal.tasks.values()];
  uphold(
    /^.+$/.test(summary) && !/undefined|NaN/.test(`${summary} ${next ?? ""}`),
    "An ending is one plain line",
  );
  if (outcome === "crashed") return;

  const isQuiet = unsaved.size === 0 && !tasks.some(({ isAttemptOpen }) => isAttemptOpen);
  uphold(isQuiet, "A run ends with every agent stopped and its work saved");
  if (outcome === "failed") {
    uphold(tasks.some(hasFailed), "A run fails only when a task has");
    for (const task of tasks.filter((each) => !isDone(each))) checkFailure(task, specs.get(task.id));
  }
  if (outcome === "waiting") {
    const waitedOn = tasks.map(({ waitingOn }) => waitingOn?.gate);
    const isNeeded = (key) => key === "run" || waitedOn.includes(key);
    uphold(Object.keys(journal.run.gates).every(isNeeded), "A run waits only for answers that matter");
  }
  if (outcome === "success") checkSuccess(world, tasks, specs);
}

function checkFailure(task, spec) {
  uphold(hasFailed(task), "A failed run has done all that it could", task.id);
  uphold(
    spec !== undefined && (task.state !== "superseded" || task.isReplaced),
    "Only the plan's tasks fail a run",
    task.id,
  );
}

function checkSuccess({ journal, git, target, hasUnseenMove }, tasks, specs) {
  const LAW = "Success means that everything is on the target";
  const { landed } = journal.run.head;
  uphold(hasUnseenMove || git.isAncestor(landed, target), LAW);
  uphold(tasks.length === specs.size && passes(SUITE, git.files(landed)), LAW);
  uphold(Object.keys(journal.run.gates).length === 0, "Success leaves no question open");
  for (const { id, state, commit } of tasks) {
    uphold(state === "verified" || (state === "landed" && git.isAncestor(commit, landed)), LAW, id);
    for (const { command } of specs.get(id).contract.checks)
      uphold(journal.hasPassed(command, git.read(landed).tree), "Every check passed on the final tree", id);
  }
}

/** What a runner holds in memory is what the next one would load. */
export function checkMemory({ state, world }) {
  const tasks = [...state.tasks.values()].sort((a, b) => a.id.localeCompare(b.id));
  const saved = world.journal.load();
  saved.tasks.sort((a, b) => a.id.localeCompare(b.id));
  deepStrictEqual(JSON.parse(JSON.stringify({ run: state.run, tasks })), saved);
}

/** With good agents and a helpful user, only a red check that no task is left to mend stands in the way. */
export function checkRecovery({ journal }) {
  const { ending, head } = journal.run;
  const isRed = ending.outcome === "held" && head.red.includes(SUITE);
  uphold(ending.outcome === "success" || isRed, "The same command recovers from anything", ending.summary);
}
