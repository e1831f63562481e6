import type { TaskSpec } from "../../core/contract.ts";
import { InputError } from "../../core/errors.ts";
import type { EngineEvent } from "../state/events.ts";
import type { RunRecord } from "../state/run-record.ts";
import { hasFailed, type TaskRecord } from "../state/task-record.ts";

/** The events that put a task under a new contract, from outside its run. */
export function planAmendment(run: RunRecord, task: TaskRecord, spec: TaskSpec): EngineEvent[] {
  if (spec.digest === task.digest) return [];
  refuseIfTooLate(run, task);
  const defined: EngineEvent = {
    type: "task.defined",
    task: task.id,
    spec,
    position: task.position,
    contractVersion: Math.max(task.contractVersion + 1, spec.version ?? 0),
    isUnverified: run.checks.length + spec.contract.checks.length === 0,
    isFresh: false,
  };
  return [...withdraw(run, task), defined];
}

/** The events that end a task in favour of another, from outside its run. */
export function planSupersession(run: RunRecord, task: TaskRecord, reason: string): EngineEvent[] {
  if (task.state === "superseded") return [];
  refuseIfTooLate(run, task);
  return [
    ...withdraw(run, task),
    { type: "task.ended", task: task.id, state: "superseded", reason, isReplaced: true },
  ];
}

/** Nothing that was asked or made for the old contract may count, even if no runner is there to see to it. */
function withdraw(run: RunRecord, task: TaskRecord): EngineEvent[] {
  const events = Object.values(run.gates)
    .filter(({ gate }) => gate.task === task.id)
    .map(({ gate }): EngineEvent => ({ type: "gate.closed", id: gate.id }));
  if (mayBeOnBranch(run, task)) events.push({ type: "contract.withdrawn", digest: task.digest });
  return events;
}

/** Until the branch is synced, a renumbered task does not know of its commit. */
function mayBeOnBranch({ head }: RunRecord, { commit, queued }: TaskRecord): boolean {
  return head === undefined || commit !== undefined || queued !== undefined;
}

function refuseIfTooLate(run: RunRecord, task: TaskRecord): void {
  const fix = "Ask for the change in a new task.";
  if (hasFailed(task) || task.state === "landed")
    throw new InputError({ message: `Task ${task.id} has already ended: ${task.state}.`, fix });
  if (mayBeOnBranch(run, task) && run.moveIntent !== undefined)
    throw new InputError({ message: `Task ${task.id} is already landing on ${run.target}.`, fix });
}
