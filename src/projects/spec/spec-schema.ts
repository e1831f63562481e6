import * as z from "zod";
import { foldWord } from "../../config/fold-word.ts";
import { listOf } from "../../config/list-of.ts";
import { PROJECT_TYPES } from "./project-types.ts";

export const COMPLETION_RULE = "every-requirement-passes";

const KINDS = ["functional", "operational", "security", "data", "deployment"] as const;

// YAML reads the id 1 as a number, and the command `true` as a boolean.
const text = z.preprocess(
  (value) => (typeof value === "object" ? value : String(value ?? "")),
  z
    .string()
    .trim()
    .refine((value) => value !== "", { message: "It is not filled in", params: { fix: "Write it." } }),
);

const id = text.refine((value) => /^[\p{L}\p{N}_.-]{0,40}$/u.test(value), {
  message: "It is not an id",
  params: { fix: "Use up to 40 letters, digits, dots, - and _." },
});

function anyOf<T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> {
  return listOf(item).default([]);
}

function someOf<T extends z.ZodType>(item: T, fix: string): z.ZodType<z.output<T>[]> {
  return anyOf(item).refine((list) => list.length > 0, { message: "There is none", params: { fix } });
}

const requirement = z.strictObject({
  id,
  text,
  kind: z.preprocess(foldWord, z.enum(KINDS)).default("functional"),
  items: someOf(id, "Name the backlog items that deliver it."),
  check: text,
  /** Files that the final tree must hold. */
  evidence: anyOf(text),
});

const item = z.strictObject({
  id,
  title: text,
  goal: text.optional(),
  /** Absent: the item is a milestone by itself. */
  milestone: text.optional(),
  needs: anyOf(id),
  files: anyOf(text),
  checks: someOf(text, "Give a command that passes once the item is done."),
});

const decision = z.strictObject({ id, question: text, authority: text, blocks: anyOf(id) });

export const specShape = z.strictObject({
  type: z.preprocess(foldWord, z.enum(PROJECT_TYPES)).default("code_project"),
  brief: z.string().default(""),
  outcome: text,
  scope: z.strictObject({ in: someOf(text, "List what the project delivers."), out: anyOf(text) }),
  requirements: someOf(requirement, "List all that must be true at the end, each with its check."),
  backlog: someOf(item, "List the work that meets the requirements."),
  decisions: anyOf(decision),
  /** There is one rule. The file states it for its readers. */
  completion: z.literal(COMPLETION_RULE).default(COMPLETION_RULE),
  /** Whether items land on the user's branch, and not on one of the project's own. */
  land: z.boolean().default(false),
  /** How many items Pawl may add for one requirement that still fails. */
  followUps: z.number().int().min(0).max(10).default(2),
});

export type Spec = z.output<typeof specShape>;
export type Requirement = z.output<typeof requirement>;
export type Item = z.output<typeof item>;
export type Decision = z.output<typeof decision>;
