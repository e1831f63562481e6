import type { Contract, Inheritance, TaskSpec } from "../core/contract.ts";
import { digestOf } from "../core/digest.ts";
import { readTask } from "../engine/store/run-queries.ts";
import type { Journal } from "../journal/journal.ts";
import { contractVersionOf, type QueueTask, type Revision } from "./queue-task.ts";
import { describeStrategy } from "./revisions/revision-guard.ts";
import { findQueueTask } from "./store/queue-queries.ts";

/** The task as the engine takes it, under the latest version of its contract. */
export function drawUpSpec(journal: Journal, task: QueueTask): TaskSpec {
  const contract = contractOf(task);
  return {
    id: task.id,
    contract: { ...contract, needsApproval: task.needsApproval === true },
    digest: digestOf([task.id, contract]),
    needs: [],
    version: contractVersionOf(task),
    startsFrom: task.revision && inherit(journal, task.revision),
  };
}

export function contractOf({
  title,
  message,
  amendments,
  checks,
  files,
  criteria,
  product,
}: QueueTask): Contract {
  const additions = amendments.map(
    (each) => `### Amendment (contract version ${each.version})\n\n${each.message}`,
  );
  const reminder =
    "Where they differ, the latest amendment holds. Read it again before each checkpoint, and before you finish.";
  return {
    title,
    goal: [message, ...additions, ...(additions.length > 0 ? [reminder] : [])].join("\n\n"),
    files,
    deletes: [],
    checks: [...checks, ...amendments.flatMap((each) => each.checks)],
    criteria,
    leavesRed: false,
    manual: false,
    product: product === "report" ? "report" : "commit",
  };
}

function inherit(journal: Journal, revision: Revision): Inheritance {
  const { id, run = "", judgement } = findQueueTask(journal, revision.source);
  const { work, report } = readTask(journal, run, id) ?? {};
  return { work, report, failure: judgement?.failure, strategy: describeStrategy(revision.strategy) };
}
