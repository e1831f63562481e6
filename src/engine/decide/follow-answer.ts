import { oneLine } from "../../core/text.ts";
import type { Answer, Subject } from "../../gates/gate.ts";
import { isAbout } from "../state/approval.ts";
import type { EngineEvent } from "../state/events.ts";
import type { TaskRecord } from "../state/task-record.ts";
import { endOnRefusal } from "./ladder.ts";

/** What an answer means for the one task that waits for it. */
export function followAnswer(task: TaskRecord, { choice, text, secret }: Answer): EngineEvent[] {
  const { id, contractVersion } = task;
  const failure = task.waitingOn?.failure;
  const released: EngineEvent = { type: "task.released", task: id, answer: text, secret };
  switch (choice) {
    case "skip":
      return [cancel(task, "The operator skipped it.")];
    case "done":
      return [{ type: "task.verified", task: id, contractVersion, reason: "The operator did it." }];
    case "allow":
    case "deny": {
      const classes = [...new Set(failure?.actions?.map((action) => action.class))];
      return [{ type: "task.confirmed", task: id, classes, isAllowed: choice === "allow" }, released];
    }
    case "fail": {
      const own = { kind: "check-failed", message: failure?.message ?? "", detail: failure?.detail } as const;
      return [released, { type: "task.failed", task: id, contractVersion, failure: own }];
    }
    default:
      return [released];
  }
}

/** The same for an approval gate. A word on other work than the task now has counts for nothing. */
export function followDecision(task: TaskRecord, subject: Subject, { choice, text }: Answer): EngineEvent[] {
  const isDecision = choice === "approve" || choice === "request-changes" || choice === "reject";
  if (!isDecision || !isAbout(subject, task)) return [];
  const decided: EngineEvent = { type: "task.decided", task: task.id, approval: { choice, text, subject } };
  const words = oneLine(text ?? "");
  switch (choice) {
    case "approve":
      return [decided, { type: "task.released", task: task.id }];
    case "request-changes":
      return [decided, endOnRefusal(task.id, { kind: "changes-requested", message: words, detail: text })];
    case "reject":
      return [decided, cancel(task, `The operator rejected it. ${words}`.trim())];
  }
}

function cancel({ id }: TaskRecord, reason: string): EngineEvent {
  return { type: "task.ended", task: id, state: "canceled", reason };
}
