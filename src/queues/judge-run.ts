import { describeCheck } from "../core/contract.ts";
import { type Evidence, isPass } from "../core/evidence.ts";
import type { Failure } from "../core/failure.ts";
import { shortCommit } from "../core/names.ts";
import { listSome } from "../core/text.ts";
import { signatureOf } from "../engine/decide/ladder.ts";
import type { RunRecord } from "../engine/state/run-record.ts";
import { type Approval, isDone, type TaskRecord } from "../engine/state/task-record.ts";
import type { FinalJudgement } from "./queue-task.ts";

/** What the journal holds on one task of a run attempt that has ended. */
export interface Case {
  run: RunRecord;
  task: TaskRecord;
  /** The task's own checks, described. */
  checks: string[];
  evidence: Evidence[];
  /** Whether the run was to stop at its own branch. */
  holds: boolean;
}

export type Ruling = Pick<
  FinalJudgement,
  "outcome" | "summary" | "blocker" | "failure" | "gate" | "signature"
>;

/** Names how a task stands, from Pawl's own evidence alone. */
export function judgeRun(subject: Case): FinalJudgement {
  const { task } = subject;
  return {
    ...(isDone(task) ? ruleOnAccepted(subject) : ruleOnOthers(subject)),
    contractVersion: task.contractVersion,
    tree: task.work?.tree,
    commit: task.commit ?? task.work?.commit,
    report: task.report?.file,
    unmet: findUnmet(subject),
    isUnverified: task.isUnverified,
  };
}

function describeProof({ task, checks }: Case): string {
  if (task.isUnverified) return "It is unverified, with no check";
  const isChecked = task.state !== "verified" || checks.length > 0;
  if (isChecked) return "Its checks pass";
  return task.reviews.length > 0 ? "The reviewer accepted it" : "No check ran";
}

export function askForRevision(failure: Failure): Ruling {
  const { message } = failure;
  return {
    outcome: "needs_revision",
    summary: message,
    blocker: message,
    failure,
    signature: signatureOf(failure),
  };
}

export function reject({ text }: Approval): Ruling {
  return {
    outcome: "rejected",
    summary: `The operator rejected it${text === undefined ? "." : `: ${text}`}`,
  };
}

function ruleOnAccepted(subject: Case): Ruling {
  const { run, task, holds } = subject;
  const proof = describeProof(subject);
  if (task.state === "verified") return { outcome: "completed", summary: `${proof}. ${task.reason}` };
  const commit = shortCommit(task.commit ?? "");
  if (task.state === "landed")
    return { outcome: "landed", summary: `${proof}; ${commit} is on ${run.target}.` };
  if (run.ending?.outcome !== "held") return ruleOnOthers(subject);

  // The engine does not blame a task for what was red before it. Work on a red tree is still not ready.
  const red = run.head?.red.map((check) => `\`${check}\``) ?? [];
  if (red.length > 0)
    return askForRevision({
      kind: "check-failed",
      message: `${listSome(red)} failed before this task, and still fails.`,
    });
  if (holds) return { outcome: "ready_to_apply", summary: `${proof}; ${commit} is held on ${run.branch}.` };
  const blocker = `It cannot land: ${run.obstacle?.reason}. ${run.obstacle?.fix}.`;
  return { outcome: "blocked", summary: blocker, blocker };
}

function ruleOnOthers({ run, task }: Case): Ruling {
  const reason = task.reason ?? run.ending?.summary ?? "";
  if (task.state === "superseded") return { outcome: "superseded", summary: reason };
  if (task.approval?.choice === "reject") return reject(task.approval);
  if (task.state === "canceled" || run.isCanceled) return { outcome: "canceled", summary: reason };
  if (task.refusal !== undefined) return askForRevision(task.refusal.failure);
  if (task.state === "quarantined" || task.state === "skipped")
    return { outcome: "runtime_blocked", summary: reason, blocker: reason };

  const gates = Object.values(run.gates);
  const [open] = gates.every(({ answer }) => answer === undefined) ? gates : [];
  if (open === undefined || run.ending?.outcome !== "waiting") {
    const wasStopped = run.ending?.outcome === "interrupted";
    const summary = wasStopped ? reason : "An answer or an amendment came as the tick ended.";
    return { outcome: "runtime_interrupted", summary };
  }
  const { id, kind, question } = open.gate;
  return kind === "needs-approval"
    ? { outcome: "ready_for_human_review", summary: question, gate: id }
    : { outcome: "blocked", summary: question, blocker: question, gate: id };
}

/** A check that never ran on the tree is unmet too. */
function findUnmet(subject: Case): string[] {
  const { run, task, checks } = subject;
  if (task.state === "landed") return [];
  if (isDone(task)) return run.head?.red ?? [];
  const results = latestResults(subject);
  return [...new Set([...checks, ...run.checks])].filter(
    (check) => !isPass(results.get(check)?.verdict ?? "unrunnable"),
  );
}

/** The last result of each check on the tree of the task's work. */
export function latestResults({ task, evidence }: Case): Map<string, Evidence> {
  const onTree = evidence.filter(({ tree }) => tree === task.work?.tree);
  return new Map(onTree.map((each) => [describeCheck(each.check), each]));
}
