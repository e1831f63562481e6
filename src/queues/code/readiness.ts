import { contractVersionOf, flagsFor, tickCommandOf } from "../queue-task.ts";
import { type CodeTask, commitOf, isExported } from "./code-task.ts";

export const STAGES = ["no_work", "not_ready", "ready", "exported", "applying", "applied", "landed"] as const;

type Stage = (typeof STAGES)[number];

/** Why the task's work may not go into the user's checkout, if it may not. */
export function findObjection(subject: CodeTask): string | undefined {
  const { task, record } = subject;
  const { id, judgement } = task;
  if (judgement?.outcome === "ready_for_human_review") return `Task ${id} waits for your approval.`;
  if (judgement?.outcome !== "ready_to_apply")
    return `Task ${id} is ${judgement?.outcome ?? task.state}, not ready_to_apply.`;
  if (judgement.contractVersion !== contractVersionOf(task) || judgement.commit !== commitOf(subject)) {
    return `Task ${id} has changed since it was judged.`;
  }
  const { choice, subject: approved } = record?.approval ?? {};
  const isApproved = choice === "approve" && approved?.tree === record?.work?.tree;
  return record?.needsApproval && !isApproved ? `This work of task ${id} has not been approved.` : undefined;
}

export function stageOf(subject: CodeTask): Stage {
  const { task, record, review } = subject;
  if (task.judgement?.outcome === "landed") return "landed";
  if (commitOf(subject) === undefined || record?.state === "verified") return "no_work";
  if (review.applying !== undefined) return "applying";
  if (review.applied !== undefined) return "applied";
  if (findObjection(subject) !== undefined) return "not_ready";
  return isExported(subject) ? "exported" : "ready";
}

/** The one thing to do next, if there is any. A judgement's own advice was true only when it was given. */
export function nextStepOf(subject: CodeTask): string | undefined {
  const { task, review } = subject;
  const flags = flagsFor(task);
  if (task.revisedBy !== undefined) return undefined;
  if (task.state === "parked") return `pawl queue requeue ${flags}`;
  if (task.judgement === undefined) return task.state === "queued" ? tickCommandOf(task) : undefined;
  // An applied patch may be sent back, and its revision needs the work that a cleanup deletes.
  if (task.judgement.outcome === "needs_revision") return task.judgement.next;
  switch (stageOf(subject)) {
    case "exported":
    case "applying":
      return `pawl code patch-apply ${flags} --confirm-apply`;
    case "applied":
      return review.cleanup === "done" ? undefined : `pawl code worktree-cleanup ${flags} --confirm-cleanup`;
    default:
      return task.judgement.next;
  }
}
