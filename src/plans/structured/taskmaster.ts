import * as z from "zod";
import { type Edge, type ReadContext, type Reading, type ReadTask, UNREADABLE } from "../reading.ts";
import { edgesOf, idSchema, idsSchema, readProseTask, textSchema } from "./prose-task.ts";
import { type Path, parsePart, type Source } from "./source.ts";

const workSchema = z.object({
  title: z.string(),
  description: textSchema,
  details: textSchema,
  testStrategy: textSchema,
  status: textSchema,
});

const taskSchema = workSchema.extend({
  id: idSchema,
  dependencies: idsSchema,
  subtasks: z.array(workSchema).nullish(),
});

const listSchema = z.object({ tasks: z.array(taskSchema).min(1, "the plan has no tasks") });

type Work = z.infer<typeof workSchema>;
type Task = z.infer<typeof taskSchema>;

const DONE = /^(?:done|completed)$/i;
const SET_ASIDE = /^(?:cancell?ed|deferred)$/i;

/** One of Task Master's lists: the whole file, or one tag of it. Subtasks are steps of their task. */
export function readTaskMaster(
  list: { source: Source; value: unknown; path: Path },
  context: ReadContext,
): Reading {
  const parsed = parsePart(listSchema, list, context);
  if (parsed === undefined) return UNREADABLE;
  const { source } = list;
  const ids = new Set(parsed.tasks.map((task) => String(task.id)));
  const entries = parsed.tasks.map((task, index) => ({ task, path: [...list.path, "tasks", index] }));
  const tasks = entries.map(({ task, path }) => readTask(task, source, path, context));
  const edges = entries
    .flatMap(({ task, path }) => edgesOf(task.id, task.dependencies, source, [...path, "dependencies"]))
    .flatMap((edge) => liftToTask(edge, ids));
  return { dialect: "taskmaster", title: "", context: "", links: [], tasks, edges, parents: [] };
}

function readTask(task: Task, source: Source, path: Path, { checkout }: ReadContext): ReadTask {
  const { id, title, description, details, testStrategy } = task;
  const subtasks = task.subtasks ?? [];
  const read = readProseTask(
    {
      id,
      line: source.lineOf(path),
      title,
      details: [description, details, ...subtasks.map(describeSubtask)],
      criteria: testStrategy ? [testStrategy] : [],
    },
    checkout,
  );
  const openSubtasks = subtasks.flatMap((subtask, index) =>
    hasStatus(subtask, DONE) || hasStatus(subtask, SET_ASIDE) ? [] : [[...path, "subtasks", index]],
  );
  return {
    ...read,
    done: hasStatus(task, DONE),
    optional: read.optional || hasStatus(task, SET_ASIDE),
    free: true,
    ticks: [path, ...openSubtasks].map((part) => source.set(part, "status", "done")),
  };
}

function hasStatus(work: Work, status: RegExp): boolean {
  return status.test(work.status ?? "");
}

function describeSubtask(subtask: Work): string {
  if (hasStatus(subtask, SET_ASIDE)) return "";
  const { title, description, details, testStrategy } = subtask;
  return [`Subtask: ${title}`, description, details, testStrategy].filter(Boolean).join("\n");
}

/** A dependency on subtask 3.2 is one on task 3, and none at all for task 3 itself. */
function liftToTask(edge: Edge, ids: Set<string>): Edge[] {
  const holder = edge.on.replace(/\.\d+$/, "");
  if (ids.has(edge.on) || !ids.has(holder)) return [edge];
  return holder === edge.task ? [] : [{ ...edge, on: holder }];
}
