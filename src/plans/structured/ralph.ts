import * as z from "zod";
import { type ReadContext, type Reading, type ReadTask, UNREADABLE } from "../reading.ts";
import { edgesOf, idSchema, idsSchema, readProseTask, textSchema } from "./prose-task.ts";
import { parsePart, type Source } from "./source.ts";

const storySchema = z.object({
  id: idSchema,
  title: z.string(),
  description: textSchema,
  acceptanceCriteria: z.array(z.string()).nullish(),
  priority: z.union([z.number(), z.string()]).nullish(),
  passes: z.boolean().nullish(),
  notes: textSchema.catch(undefined),
  dependsOn: idsSchema,
});

const prdSchema = z.object({
  project: textSchema.catch(undefined),
  name: textSchema.catch(undefined),
  description: textSchema,
  userStories: z.array(storySchema).min(1, "the plan has no tasks"),
});

const NAMED_PRIORITIES = ["critical", "high", "medium", "low"];

/** ralph's `prd.json`. Stories run by ascending priority, unless they have `dependsOn`. */
export function readRalph(source: Source, context: ReadContext): Reading {
  const prd = parsePart(prdSchema, { source, value: source.value, path: [] }, context);
  if (prd === undefined) return UNREADABLE;
  const stories = prd.userStories
    .map((story, index) => ({ story, path: ["userStories", index] }))
    .sort((one, other) => rankOf(one.story.priority) - rankOf(other.story.priority));
  const tasks = stories.map(({ story, path }): ReadTask => {
    const { id, title, description, notes } = story;
    const prose = {
      id,
      line: source.lineOf(path),
      title,
      details: [description],
      criteria: story.acceptanceCriteria ?? [],
    };
    const task = readProseTask(prose, context.checkout);
    // Notes are a log of progress: the agent reads them, but they are not what the story asks for.
    const goal = notes ? `${task.contract.goal}\n\nNotes: ${notes}` : task.contract.goal;
    return {
      ...task,
      contract: { ...task.contract, goal },
      done: story.passes === true,
      free: Array.isArray(story.dependsOn),
      ticks: [source.set(path, "passes", true)],
    };
  });
  const shared = prd.description ?? "";
  return {
    dialect: "ralph",
    title: prd.project ?? prd.name ?? "",
    context: shared,
    links: [],
    tasks,
    edges: stories.flatMap(({ story, path }) =>
      edgesOf(story.id, story.dependsOn, source, [...path, "dependsOn"]),
    ),
    parents: [],
  };
}

/** Reads 2, "P2" and "medium". A story with no priority goes last. */
function rankOf(priority: z.infer<typeof storySchema>["priority"]): number {
  if (typeof priority === "number") return priority;
  const named = NAMED_PRIORITIES.indexOf(priority?.toLowerCase() ?? "");
  return named >= 0 ? named : Number(/\d+/.exec(priority ?? "")?.[0] ?? Number.MAX_SAFE_INTEGER);
}
