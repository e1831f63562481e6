import { existsSync, readFileSync } from "node:fs";
import { sha256 } from "../../core/digest.ts";
import { count } from "../../core/text.ts";
import { resolveCommit } from "../../git/refs.ts";
import { openRepository, type Repository } from "../../git/repository.ts";
import { reviewFileOf } from "../../queues/code/code-task.ts";
import { readReview } from "../../queues/code/review-store.ts";
import { gatherCase } from "../../queues/evidence/task-history.ts";
import { contractVersionOf, type QueueTask } from "../../queues/queue-task.ts";
import { listBegunTasks } from "../../queues/store/queue-queries.ts";
import { examineProjects } from "../projects/examine-projects.ts";
import type { Session } from "../session.ts";
import { asProblems, type Finding, type Observation } from "../upkeep/finding.ts";
import { verifyJournalOf } from "../upkeep/verify-session.ts";
import { examineQueues } from "./examine-queues.ts";
import { listKnownQueues, openQueue, type QueueChoice } from "./open-queue.ts";

/** Checks that the settings are sound, and that what Pawl has accepted still rests on its evidence. It runs no check. */
export async function verifyQueues(session: Session, choice: QueueChoice): Promise<Finding[]> {
  const repository = await openRepository(session.place);
  const { events, problems } = verifyJournalOf(session);
  const fix = "Run `pawl journal rebuild`.";
  if (problems.length > 0)
    return problems.map((message) => ({ topic: "journal", status: "problem", message, fix }));

  const findings: Finding[] = [
    { topic: "journal", status: "ok", message: `${count(events, "event")}, intact` },
  ];
  const note = (topic: string, found: Observation[]): void => {
    findings.push(...found.map((each) => ({ topic, ...each })));
  };
  try {
    const isNamed = choice.queue !== undefined || choice.config !== undefined;
    const choices = isNamed ? [choice] : (await listKnownQueues(session)).map((queue) => ({ queue }));
    const queues = await Promise.all(choices.map((each) => openQueue(session, each)));
    note("config", [{ status: "ok", message: `valid; ${count(queues.length, "queue")}` }]);
    note("queues", await examineQueues(session, repository, queues));
    for (const { name } of queues) note("evidence", await verifyEvidence(session, repository, name));
    if (!isNamed) note("projects", examineProjects(session));
  } catch (error) {
    note("config", asProblems(error));
  }
  return findings;
}

async function verifyEvidence(
  session: Session,
  repository: Repository,
  queue: string,
): Promise<Observation[]> {
  const tasks = listBegunTasks(session.journal, queue, ["done"]);
  const found: Observation[] = [];
  for (const task of tasks) {
    for (const flaw of await findFlaws(session, repository, task)) {
      const fix = "Do not rely on its judgement: add the task again.";
      found.push({ status: "problem", message: `${queue}: task ${task.id}: ${flaw}`, fix });
    }
  }
  return found.length > 0
    ? found
    : [{ status: "ok", message: `${queue}: ${count(tasks.length, "accepted task")}, intact` }];
}

async function findFlaws(
  { journal, places }: Session,
  repository: Repository,
  task: QueueTask,
): Promise<string[]> {
  const { id, run = "", judgement } = task;
  const subject = gatherCase(journal, run, id, false);
  const flaws: string[] = [];
  if (judgement?.contractVersion !== contractVersionOf(task)) flaws.push("It was judged on an old contract.");
  // After a cleanup git may prune the commit, and the exported patch stands for it.
  const { cleanup, exported } = readReview(journal, id);
  const patch = cleanup &&
    exported && { file: reviewFileOf(places, task, "change.patch"), digest: exported.digest };
  const isHeld = judgement?.outcome === "ready_to_apply" && !(patch && existsSync(patch.file));
  if (isHeld && !(await resolveCommit(repository, judgement.commit ?? "")))
    flaws.push(`Its commit ${judgement.commit} is gone.`);
  // `pawl gc` removes old output, so only a file that is there can be wrong.
  for (const kept of [patch, subject.task.report, ...subject.evidence.map(({ output }) => output)]) {
    if (kept && existsSync(kept.file) && sha256(readFileSync(kept.file)) !== kept.digest)
      flaws.push(`${kept.file} has changed since Pawl recorded it.`);
  }
  return flaws;
}
