import * as z from "zod";
import { foldWord } from "../../config/fold-word.ts";
import { type ReadContext, type Reading, type ReadTask, UNREADABLE } from "../reading.ts";
import { edgesOf, idSchema, idsSchema, readProseTask, textSchema } from "./prose-task.ts";
import { parsePart } from "./source.ts";
import { openYaml } from "./yaml-source.ts";

const frontMatterSchema = z.object({
  name: textSchema,
  overview: textSchema,
  todos: z.array(
    z.object({ id: idSchema, content: z.string(), status: textSchema, dependencies: idsSchema }),
  ),
});

/** A Cursor plan: the tasks are the `todos` of its front matter, and the Markdown below is their context. */
export function readCursorPlan(frontMatter: string, markdown: string, context: ReadContext): Reading {
  const source = openYaml(frontMatter, context);
  const plan = source && parsePart(frontMatterSchema, { source, value: source.value, path: [] }, context);
  if (source === undefined || plan === undefined) return UNREADABLE;
  const tasks = plan.todos.map(({ id, content, status, dependencies }, index): ReadTask => {
    const path = ["todos", index];
    const prose = { id, line: source.lineOf(path), title: content, details: [], criteria: [] };
    const task = readProseTask(prose, context.checkout);
    return {
      ...task,
      done: foldWord(status) === "completed",
      optional: task.optional || foldWord(status) === "cancelled",
      free: Array.isArray(dependencies),
      ticks: [source.set(path, "status", "completed")],
    };
  });
  const shared = `${plan.overview ?? ""}\n${markdown.replaceAll("\r\n", "\n")}`.trim();
  return {
    dialect: "markdown",
    title: plan.name ?? "",
    context: shared,
    links: [],
    tasks,
    edges: plan.todos.flatMap(({ id, dependencies }, index) =>
      edgesOf(id, dependencies, source, ["todos", index, "dependencies"]),
    ),
    parents: [],
  };
}
