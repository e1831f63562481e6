import type { Failure } from "../../core/failure.ts";
import type { Subject } from "../../gates/gate.ts";
import { type TaskRecord, workOf } from "./task-record.ts";

export const NEEDS_APPROVAL: Failure = {
  kind: "needs-approval",
  message: "The work passed, and needs approval.",
  rejudge: true,
};

/** The work as it now stands, which is all that an approval can be about. */
export function subjectOf(task: TaskRecord): Subject {
  const { contractVersion, report } = task;
  return { tree: workOf(task).tree, contractVersion, reportDigest: report?.digest };
}

export function isAbout(subject: Subject, { work, contractVersion, report }: TaskRecord): boolean {
  return (
    subject.tree === work?.tree &&
    subject.contractVersion === contractVersion &&
    subject.reportDigest === report?.digest
  );
}

export function lacksApproval(task: TaskRecord): boolean {
  const { needsApproval = false, approval } = task;
  return needsApproval && !(approval?.choice === "approve" && isAbout(approval.subject, task));
}
