import { locate, type Problem } from "../core/errors.ts";
import { baseOf } from "../engine/run-names.ts";
import { answerCommand, type Gate } from "../gates/gate.ts";
import { findGate } from "../gates/gate-store.ts";
import type { Journal } from "../journal/journal.ts";
import type { Ruling } from "./judge-run.ts";
import {
  contractVersionOf,
  type FinalJudgement,
  flagsFor,
  isStartable,
  type QueueTask,
  tickCommandOf,
} from "./queue-task.ts";
import { recordFor } from "./record-for.ts";
import { findQueueTask } from "./store/queue-queries.ts";

/** Ends a tick, or a task, in one word and one line. */
export function recordJudgement(journal: Journal, task: QueueTask, judgement: FinalJudgement): QueueTask {
  return recordFor(journal, task, {
    type: "queue.judged",
    judgement: { ...judgement, next: adviseOn(journal, task, judgement) },
  });
}

/** For a task that was canceled or replaced. */
export function ruleOnStopped({ supersededBy }: QueueTask): Ruling {
  return supersededBy === undefined
    ? { outcome: "canceled", summary: "The operator canceled it." }
    : { outcome: "superseded", summary: `Task ${supersededBy} replaced it.` };
}

export function judgeUnstarted(task: QueueTask, ruling = ruleOnStopped(task)): FinalJudgement {
  return { ...ruling, contractVersion: contractVersionOf(task), unmet: [], isUnverified: false };
}

/** Sets aside a task that cannot start, so that it holds up no other. Undefined if it was withdrawn meanwhile. */
export function blockTask(journal: Journal, id: string, problems: Problem[]): QueueTask | undefined {
  const blocker = `It cannot start. ${problems.map((each) => `${locate(each)} Fix: ${each.fix}`).join(" ")}`;
  return journal.transaction(() => {
    const task = findQueueTask(journal, id);
    if (!isStartable(task)) return undefined;
    return recordJudgement(
      journal,
      task,
      judgeUnstarted(task, { outcome: "blocked", summary: blocker, blocker }),
    );
  });
}

function adviseOn(journal: Journal, task: QueueTask, { outcome, gate }: FinalJudgement): string | undefined {
  const flags = flagsFor(task);
  switch (outcome) {
    case "ready_to_apply":
      if (baseOf(task.target ?? "") !== undefined) return `pawl pr watch ${task.run}`;
      return `pawl code task-autoflow ${flags} --until closeout`;
    case "ready_for_human_review":
      return `pawl queue human-decision ${flags} --decision approve (or request_changes, reject)`;
    case "needs_revision":
      // A project revises its own items, and says so when it no longer may.
      if (task.project !== undefined) return tickCommandOf(task);
      return `pawl queue revision-next ${flags} --diagnosis "WHY IT FAILED"`;
    case "runtime_interrupted":
      return tickCommandOf(task);
    case "blocked":
    case "runtime_blocked":
      return gate === undefined
        ? `Fix the cause, then: pawl queue requeue ${flags}`
        : adviseOnGate(task, findGate(journal, gate));
    default:
      return undefined;
  }
}

/** Most gates take one of their options, and a secret must stay off the command line. */
function adviseOnGate({ queue }: QueueTask, gate: Gate): string {
  if (!gate.options.some(({ takesText }) => takesText)) return answerCommand(gate);
  return `pawl queue human-input-resolve --queue ${queue} --gate-id ${gate.id} --input "YOUR ANSWER"`;
}
