import { count, listSome } from "../../core/text.ts";
import { answerCommand } from "../../gates/gate.ts";
import { baseOf } from "../run-names.ts";
import type { Ending, RunRecord } from "../state/run-record.ts";
import { hasFailed, isDone, type TaskRecord, type TaskState } from "../state/task-record.ts";
import type { Situation } from "./situation.ts";

const RUN_AGAIN = "run the same command again";

/** The short, true account of a run attempt that can do no more. */
export function accountFor({ state, policy, stopReason }: Situation): Ending {
  const { run } = state;
  const tasks = [...state.tasks.values()];
  const tally = tallyOf(run, tasks);
  if (run.isCanceled) return { outcome: "canceled", summary: `Canceled. ${tally}` };

  const isComplete = run.head !== undefined && tasks.every(isDone) && run.finalTip === run.head.tip;
  const hold = findHold(run, policy.holds);
  if (isComplete && hold === undefined && !run.hasTargetMoved) return { outcome: "success", summary: tally };
  if (stopReason !== undefined) {
    return { outcome: "interrupted", summary: `${stopReason} ${tally}`, next: `To resume, ${RUN_AGAIN}.` };
  }

  const [first] = Object.values(run.gates);
  if (first !== undefined) {
    const next = `${answerCommand(first.gate)}; then ${RUN_AGAIN}.`;
    return { outcome: "waiting", summary: `${tally} Waiting for you: ${first.gate.question}`, next };
  }
  if (tasks.length > 0 && tasks.every(({ isReplaced }) => isReplaced))
    return { outcome: "canceled", summary: `Superseded. ${tally}` };
  const held = hold === undefined ? "" : ` ${hold.summary}`;
  if (isComplete) return { outcome: "held", summary: `${tally}${held}`, next: hold?.next };

  const culprit = tasks.find(({ state }) => state === "quarantined") ?? tasks.find(hasFailed);
  const cause = culprit === undefined ? "" : ` Task ${culprit.id}: ${culprit.reason}`;
  const next = `Read \`pawl audit ${run.id}${culprit ? ` --task ${culprit.id}` : ""}\`, fix the cause, then ${RUN_AGAIN}.`;
  return { outcome: "failed", summary: `${tally}${cause}${held}`, next };
}

export function endCrashed(run: RunRecord, tasks: TaskRecord[]): Ending {
  return {
    outcome: "crashed",
    summary: `The runner died. ${tallyOf(run, tasks)}`,
    next: `To resume, ${RUN_AGAIN}.`,
  };
}

function findHold(run: RunRecord, isAsked: boolean): Omit<Ending, "outcome"> | undefined {
  const { head, obstacle, branch, target } = run;
  if (head === undefined) return undefined;
  const held = head.tip === head.landed ? `${target} is not green` : `The work is held on ${branch}`;
  if (head.red.length > 0) {
    const summary = `${held}: ${listSome(head.red.map((check) => `\`${check}\``))} fails there.`;
    return {
      summary,
      next: `Make that check pass on ${target}, or add a task that does; then ${RUN_AGAIN}.`,
    };
  }
  if (head.tip === head.landed) return undefined;
  if (baseOf(target) !== undefined)
    return { summary: `${held} for its pull request.`, next: `Run \`pawl pr watch ${run.id}\`.` };
  if (isAsked) return { summary: `${held}, as asked.`, next: `To land it, ${RUN_AGAIN} without --hold.` };
  return { summary: `${held}: ${obstacle?.reason}.`, next: `${obstacle?.fix}, then ${RUN_AGAIN}.` };
}

export function tallyOf(run: RunRecord, tasks: TaskRecord[]): string {
  const counts = new Map<TaskState, number>();
  for (const { state } of tasks) counts.set(state, (counts.get(state) ?? 0) + 1);
  const landed = `${counts.get("landed") ?? 0} of ${count(tasks.length, "task")} landed on ${run.target}`;
  counts.delete("landed");

  const parts = [landed, ...[...counts].map(([state, amount]) => `${amount} ${state}`)];
  const unverified = tasks.filter(({ isUnverified }) => isUnverified).length;
  const flaky = run.flakyChecks;
  const notes = [
    ...(unverified > 0 ? [`${count(unverified, "task")} unverified, with no check`] : []),
    ...(flaky.length > 0 ? [`flaky: ${listSome(flaky)}`] : []),
    ...(run.droppedChecks.length > 0 ? [`dropped: ${listSome(run.droppedChecks)}`] : []),
  ];
  return `${[parts.join(", "), ...notes].join("; ")}.`;
}
