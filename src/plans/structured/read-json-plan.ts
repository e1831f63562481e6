import * as z from "zod";
import { type ReadContext, type Reading, UNREADABLE } from "../reading.ts";
import { openJson } from "./json-source.ts";
import { readNative } from "./native.ts";
import { readRalph } from "./ralph.ts";
import type { Source } from "./source.ts";
import { readTaskMaster } from "./taskmaster.ts";

const objectSchema = z.record(z.string(), z.unknown());
const listSchema = z.object({ tasks: z.array(z.unknown()) });
const TASK_MASTER_KEYS = ["status", "dependencies", "subtasks", "testStrategy", "details", "description"];

/** Tells the JSON dialects apart by their keys. */
export function readJsonPlan(text: string, context: ReadContext): Reading {
  const source = openJson(text, context);
  if (source === undefined) return UNREADABLE;
  const root = objectSchema.safeParse(source.value).data ?? {};
  if ("userStories" in root) return readRalph(source, context);
  const untagged = listSchema.safeParse(root).data;
  if (untagged === undefined) return readTagged(source, root, context);
  const first = objectSchema.safeParse(untagged.tasks[0]).data ?? {};
  const isTaskMaster = TASK_MASTER_KEYS.some((key) => key in first);
  return isTaskMaster
    ? readTaskMaster({ source, value: root, path: [] }, context)
    : readNative(source, context);
}

function readTagged(source: Source, root: Record<string, unknown>, context: ReadContext): Reading {
  const tags = Object.keys(root).filter((key) => listSchema.safeParse(root[key]).data?.tasks.length);
  const tag = tags.length === 1 ? tags[0] : tags.find((name) => name === "master");
  if (tag === undefined) {
    context.problems.push(
      tags.length === 0
        ? {
            line: 1,
            message: "The plan has no tasks.",
            fix: 'List them under "tasks" or "userStories", in that letter case.',
          }
        : {
            line: source.lineOf(tags.slice(0, 1)),
            message: `Several tags have tasks (${tags.join(", ")}), and none of them is "master".`,
            fix: "Copy the tag to run into a file of its own.",
          },
    );
    return UNREADABLE;
  }
  for (const other of tags.filter((name) => name !== tag)) {
    context.warnings.push({
      line: source.lineOf([other]),
      message: `The tag "${other}" does not run; only "${tag}" does.`,
    });
  }
  return readTaskMaster({ source, value: root[tag], path: [tag] }, context);
}
