import * as z from "zod";
import { labelSchema } from "../../config/temporal-schema.ts";
import { idSchema } from "./prose-task.ts";

const text = z.string().regex(/\S/, "expected some text");

const checkSchema = z.union(
  [
    text,
    z.strictObject({ command: text, folder: text.optional().describe("Relative to the repository's root.") }),
  ],
  "expected a command as text (quote `true` and `false`), or an object with `command` and `folder`",
);

const taskSchema = z.strictObject({
  id: idSchema.optional().describe("Default: the task's position, from 1."),
  title: text,
  goal: z.string().optional().describe("What the agent must do."),
  dependsOn: z
    .array(idSchema)
    .optional()
    .describe("Tasks that must come first. Without this key, the task follows all those above it."),
  wave: z.int().min(0).optional().describe("No task starts while one of a lower wave is unsettled."),
  files: z.array(text).optional().describe("Files, folders or globs that the task changes."),
  deletes: z.array(text).optional().describe("Files that the task deletes."),
  checks: z.array(checkSchema).optional().describe("Shell commands that must exit 0 when the task is done."),
  criteria: z.array(text).optional().describe("Acceptance in prose, for the reviewer."),
  leavesRed: z
    .boolean()
    .optional()
    .describe("A tests-first task, which may leave the repository's checks failing."),
  manual: z.boolean().optional().describe("Work for a person."),
  optional: z.boolean().optional().describe("Runs only when asked for."),
  done: z.boolean().optional().describe("Does not run."),
  agent: text.optional(),
  model: text.optional(),
  runsOn: labelSchema
    .optional()
    .describe("The label of the workers that can do it, in a run on many machines."),
});

export const nativePlanSchema = z
  .strictObject({
    $schema: z.string().optional(),
    title: z.string().optional(),
    context: z.string().optional().describe("Text that the agent of every task reads."),
    links: z
      .array(text)
      .optional()
      .describe("Documents that agents need, relative to the plan or the repository."),
    tasks: z.array(taskSchema, "the plan has no list of tasks").min(1, "the plan has no tasks"),
  })
  .meta({ title: "Pawl plan" });

export type NativeTask = z.infer<typeof taskSchema>;
