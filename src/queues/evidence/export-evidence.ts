import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { runFolder } from "../../config/places.ts";
import { safeName } from "../../core/names.ts";
import { isSettled } from "../../engine/state/task-record.ts";
import type { Journal } from "../../journal/journal.ts";
import { writeRecord } from "../../process/files.ts";
import { contractOf } from "../draw-up-spec.ts";
import { judgeRun } from "../judge-run.ts";
import type { QueueEvent } from "../queue-events.ts";
import { contractVersionOf, evidenceFolderOf, type QueueTask, sourceOf } from "../queue-task.ts";
import { readLineage } from "../revisions/lineage.ts";
import type { Home } from "../steer-queue.ts";
import { findQueueTask } from "../store/queue-queries.ts";
import { compileEvidence, compilePlans, type Dossier, numbered } from "./compile-evidence.ts";
import { gatherCase, readHistory } from "./task-history.ts";

interface Exported {
  folder: string;
  files: string[];
}

const INDENT = 2;

// So that a judgement from an earlier export never stands for a task that has moved on.
const NOT_JUDGED = { outcome: null, summary: "It has not been judged under its current contract." };

export function exportQueueTask(
  { journal, places }: Home,
  task: QueueTask,
  folder = evidenceFolderOf(places, task),
): Exported {
  return writeDossier(folder, compileQueueTask(journal, task));
}

/** The evidence of every task that is linked to this one, with an index of how each round differed and ended. */
export function exportLineage(
  { journal, places }: Home,
  task: QueueTask,
  folder = join(evidenceFolderOf(places, task), "lineage_bundle"),
): Exported {
  const tasks = readLineage(journal, task);
  const documents = tasks.flatMap((each) =>
    Object.entries(compileQueueTask(journal, each)).map(([name, document]) => [
      `tasks/${each.id}/${name}`,
      document,
    ]),
  );
  const index = tasks.map(
    ({ id, title, state, revision, revisedBy, supersedes, supersededBy, judgement }) => {
      return { id, title, state, revision, revisedBy, supersedes, supersededBy, judgement };
    },
  );
  return writeDossier(folder, {
    "lineage.json": { task: task.id, tasks: index },
    ...Object.fromEntries(documents),
  });
}

export function exportPlanTask(
  { journal, places }: Home,
  run: string,
  id: string,
  folder = join(runFolder(places, run), "evidence", safeName(id)),
): Exported {
  const subject = gatherCase(journal, run, id, false);
  const holds = subject.run.obstacle === undefined;
  const isJudged =
    subject.run.ending !== undefined || (isSettled(subject.task) && subject.task.state !== "integrated");
  return writeDossier(folder, {
    ...compileEvidence(readHistory(journal, run, id)),
    "final_judgement.json": { task: id, run, ...(isJudged ? judgeRun({ ...subject, holds }) : NOT_JUDGED) },
  });
}

function compileQueueTask(journal: Journal, task: QueueTask): Dossier {
  const { id, queue, run, message, origin, amendments, judgement, supersededBy, revisedBy } = task;
  const events = journal.read<QueueEvent>(sourceOf(task)).map(({ event }) => event);
  const asked = { task: id, version: contractVersionOf(task), contract: contractOf(task) };
  const revision = revisedBy && findQueueTask(journal, revisedBy).revision;
  const { failure, unmet, signature } = judgement ?? {};
  return {
    "request.json": {
      task: id,
      queue,
      message,
      origin,
      revision: task.revision,
      supersedes: task.supersedes,
    },
    ...(run === undefined
      ? compilePlans(asked, [], { needs: [], attempts: [] })
      : compileEvidence(readHistory(journal, run, id))),
    ...numbered("amendments", amendments),
    ...numbered(
      "decisions",
      events.filter(({ type }) => type === "queue.decided"),
    ),
    ...(amendments.length > 0 && { "amendments/latest.json": amendments.at(-1) }),
    ...(supersededBy && { "supersede.json": { task: id, supersededBy } }),
    ...(failure && { "revision_request.json": { task: id, failure, unmet, signature, revisedBy, revision } }),
    "final_judgement.json": { task: id, queue, run, ...(judgement ?? NOT_JUDGED) },
  };
}

function writeDossier(folder: string, dossier: Dossier): Exported {
  for (const [name, document] of Object.entries(dossier)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeRecord(join(folder, name), document, INDENT);
  }
  return { folder, files: Object.keys(dossier).sort() };
}
