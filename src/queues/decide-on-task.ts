import { InputError } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import type { Approval } from "../engine/state/task-record.ts";
import { answerGate } from "../gates/answer-gate.ts";
import type { Operator } from "../gates/operator.ts";
import type { Journal } from "../journal/journal.ts";
import { readReview } from "./code/review-store.ts";
import { askForRevision, reject } from "./judge-run.ts";
import type { QueueTask } from "./queue-task.ts";
import { recordFor } from "./record-for.ts";
import { recordJudgement } from "./record-judgement.ts";
import { findQueueTask } from "./store/queue-queries.ts";

/** Stands in where a request for changes must have words. It is no strategy for a revision. */
export const NO_REASON = "No reason was given.";

type Decision = Omit<Approval, "subject">;

/** Records the operator's word on the very work that was judged ready. After a gate's answer, a tick is due. */
export function decideOnTask(
  journal: Journal,
  operator: Operator,
  id: string,
  decision: Decision,
): QueueTask {
  const words = decision.text ?? (decision.choice === "request-changes" ? NO_REASON : "");
  return journal.transaction(() => {
    const task = findQueueTask(journal, id);
    const { judgement } = task;
    if (judgement?.outcome === "ready_for_human_review" && judgement.gate !== undefined) {
      answerGate(journal, operator, judgement.gate, `${decision.choice} ${words}`);
      return findQueueTask(journal, id);
    }
    if (judgement?.outcome !== "ready_to_apply" && judgement?.outcome !== "completed") {
      throw new InputError({
        message: `Task ${id} is ${judgement?.outcome ?? task.state}, so there is no finished work to decide on.`,
        fix: `Run \`pawl queue status --queue ${task.queue}\` to see what it needs.`,
      });
    }
    const { tree = "", contractVersion } = judgement;
    const approval = { ...decision, subject: { tree, contractVersion } };
    recordFor(journal, task, { type: "queue.decided", approval });
    if (decision.choice === "approve") return task;

    const failure = { kind: "changes-requested", message: oneLine(words), detail: words } as const;
    const ruling = decision.choice === "reject" ? reject(approval) : askForRevision(failure);
    const { applied } = readReview(journal, id);
    const caveat = applied
      ? ` Its patch is still in the checkout ${applied.folder}: Pawl does not take it out.`
      : "";
    return recordJudgement(journal, task, { ...judgement, ...ruling, summary: ruling.summary + caveat });
  });
}
