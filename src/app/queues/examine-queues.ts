import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { queueFolder, queueLockFile } from "../../config/places.ts";
import { describeCheck } from "../../core/contract.ts";
import { digestOf } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import { groupBy } from "../../core/group-by.ts";
import { count, listSome } from "../../core/text.ts";
import type { Repository } from "../../git/repository.ts";
import { isLocked } from "../../journal/lock.ts";
import { readRecord, writeRecord } from "../../process/files.ts";
import { queueOf } from "../../projects/project-names.ts";
import { branchOf } from "../../projects/project-record.ts";
import { findProject, listProjectNames } from "../../projects/project-store.ts";
import { contractOf } from "../../queues/draw-up-spec.ts";
import { countQueueTasks, listQueueTasks } from "../../queues/store/queue-queries.ts";
import type { Host } from "../host.ts";
import type { Session } from "../session.ts";
import { asProblems, type Observation } from "../upkeep/finding.ts";
import { clearQueue } from "./clear-queue.ts";
import { clearTask, isOwnCause } from "./clear-task.ts";
import { listKnownQueues, openQueue, type Queue } from "./open-queue.ts";
import type { TickFlags } from "./tick-flags.ts";

const UNFINISHED = ["active", "queued", "waiting"] as const;

/** Doctor's findings on every queue, but for the causes that it has `reported` under another topic. */
export async function examineKnownQueues(
  session: Session,
  repository: Repository,
  reported: Observation[],
): Promise<Observation[]> {
  // A broken config or journal has a finding of its own.
  const names = await listKnownQueues(session).catch(() => []);
  const queues = await Promise.all(names.map((queue) => openQueue(session, { queue })));
  return examineQueues(session, repository, queues, reported);
}

/** A problem that several queues share is one finding, which names them all. */
export async function examineQueues(
  session: Session,
  repository: Repository,
  queues: Queue[],
  reported: Observation[] = [],
): Promise<Observation[]> {
  const found: (Observation & { queue: string })[] = [];
  for (const queue of queues) {
    const own = [
      ...(await examineSettings(session, repository, queue, {})),
      ...(await examineStarts(session, repository, queue.name)),
      ...examineTasks(session, queue.name),
    ];
    found.push(...own.map((finding) => ({ ...finding, queue: queue.name })));
  }
  const news = found.filter(({ message }) => !reported.some((earlier) => earlier.message === message));
  const causes = groupBy(news, (finding) => (finding.status === "problem" ? finding.message : finding));
  return [...causes.values()].flatMap((sharing) => {
    const names = sharing.map(({ queue }) => queue).join(", ");
    return sharing
      .slice(0, 1)
      .map(({ status, message, fix }) => ({ status, message: `${names}: ${message}`, fix }));
  });
}

/** Says what doctor finds, the first time that a queue works under these settings. */
export async function examineChangedSettings(
  session: Session,
  repository: Repository,
  queue: Queue,
  flags: TickFlags,
  host: Host,
): Promise<void> {
  const { places } = session;
  // A cache and not a fact: losing it only has the findings said once more.
  const file = join(queueFolder(places, queue.name), "examined.json");
  const digest = digestOf([queue.config, flags]);
  if (readRecord<string>(file) === digest) return;

  const found = await examineSettings(session, repository, queue, flags);
  // The tick itself refuses on a problem, with its fix.
  if (found.some(({ status }) => status === "problem")) return;
  for (const { status, message, fix } of found)
    host.notify(`doctor: ${status}: queue ${queue.name}: ${message}${fix ? ` Fix: ${fix}` : ""}`);
  mkdirSync(queueFolder(places, queue.name), { recursive: true });
  writeRecord(file, digest);
}

async function examineSettings(
  { journal }: Session,
  repository: Repository,
  queue: Queue,
  flags: TickFlags,
): Promise<Observation[]> {
  try {
    const { target, choices, warnings } = await clearQueue(repository, queue, flags);
    const checks = choices.commands?.checks.map(describeCheck) ?? [];
    const local = choices.holds ? `holds its work off ${target}` : `lands on ${target}`;
    const landing = choices.pull ? `opens pull requests into ${choices.pull.base}` : local;
    // A project says where its items land, and gives each a check.
    const project = listProjectNames(journal).find((name) => queueOf(name) === queue.name);
    const facts = [
      `agent ${choices.crew.agent.name}`,
      `checks: ${checks.join(", ") || "none"}`,
      queue.config.approval ? "needs approval" : "needs no approval",
      project === undefined ? landing : `lands on ${branchOf(findProject(journal, project))}`,
    ];
    const unchecked: Observation = {
      status: "warning",
      message: "Only a task with a check of its own can be verified.",
      fix: "Set `checks` for the queue.",
    };
    return [
      { status: "ok", message: facts.join("; ") },
      ...(checks.length === 0 && project === undefined ? [unchecked] : []),
      ...warnings.map((message): Observation => ({ status: "warning", message })),
    ];
  } catch (error) {
    return asProblems(error);
  }
}

/** Finds the unfinished tasks that a tick with no flags would set aside. */
async function examineStarts(
  session: Session,
  repository: Repository,
  queue: string,
): Promise<Observation[]> {
  const tasks = UNFINISHED.flatMap((state) => listQueueTasks(session.journal, queue, state));
  // A long backlog has few kinds of task, and each kind is tried once.
  const kinds = groupBy(tasks, (task) =>
    JSON.stringify([task.flags, task.target, task.product, contractOf(task).checks.length > 0]),
  );

  const found: Observation[] = [];
  for (const kind of kinds.values()) {
    const [task] = kind;
    if (task === undefined) continue;
    try {
      await clearTask(session, repository, task, {});
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!(await isOwnCause(session, repository, task, {}, error))) continue;
      const subject = `${listSome(kind.map(({ id }) => id))} cannot start.`;
      found.push(...asProblems(error).map((each) => ({ ...each, message: `${subject} ${each.message}` })));
    }
  }
  return found;
}

function examineTasks({ journal, places }: Session, queue: string): Observation[] {
  const { active, waiting } = countQueueTasks(journal, queue);
  const found: Observation[] = [];
  if (active > 0 && !isLocked(queueLockFile(places, queue))) {
    const fix = `Run \`pawl queue run --queue ${queue}\`, which adopts the attempt.`;
    found.push({ status: "warning", message: "Its worker died.", fix });
  }
  if (waiting > 0) {
    const fix = `Run \`pawl queue status --queue ${queue}\` for what each needs.`;
    found.push({ status: "warning", message: `${count(waiting, "task")} waiting for a person.`, fix });
  }
  return found;
}
