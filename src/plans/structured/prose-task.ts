import * as z from "zod";
import { digestOf } from "../../core/digest.ts";
import { chooseChecks } from "../commands/choose-checks.ts";
import { spotCommands } from "../commands/spot-commands.ts";
import type { Edge, ReadTask } from "../reading.ts";
import { isManualTitle, isOptionalTitle, leavesTestsRed } from "../text/task-traits.ts";
import type { Path, Source } from "./source.ts";

export const idSchema = z.union([z.string().min(1), z.number()], "expected an id, as text or a number");
export const idsSchema = z.array(idSchema).nullish();
export const textSchema = z.string().nullish();

interface ProseTask {
  id: string | number;
  line: number;
  title: string;
  /** Paragraphs of the goal. */
  details: (string | null | undefined)[];
  /** Its acceptance, in prose that may name commands. */
  criteria: string[];
}

/** The part of a task that ralph, Task Master and Cursor all give as prose. */
export function readProseTask(task: ProseTask, checkout?: string): Omit<ReadTask, "done" | "free" | "ticks"> {
  const { line, title, criteria } = task;
  const acceptance =
    criteria.length === 0 ? "" : ["Acceptance:", ...criteria.map((entry) => `- ${entry}`)].join("\n");
  const goal = [title, ...task.details, acceptance].filter(Boolean).join("\n\n");
  const leavesRed = leavesTestsRed(title, goal.split("\n"));
  const mentions = criteria
    .flatMap((entry) => entry.split("\n"))
    .flatMap((entry) => spotCommands(entry, line, "step"));
  // A Cursor todo has only a title, such as "Run `npm test`".
  const inTitle = spotCommands(title, line, "prose");
  const { checks, leftOut } = chooseChecks([...inTitle, ...mentions], { leavesRed, checkout });
  const manual = isManualTitle(title) && checks.length === 0;
  return {
    id: String(task.id),
    line,
    contract: { title, goal, files: [], deletes: [], checks, criteria, leavesRed, manual },
    digest: digestOf([goal]),
    optional: isOptionalTitle(title),
    leftOut,
  };
}

/** The edges of the list of ids at `path`. */
export function edgesOf(
  task: string | number,
  ids: z.infer<typeof idsSchema>,
  source: Source,
  path: Path,
): Edge[] {
  return (ids ?? []).map((on, index) => ({
    task: String(task),
    on: String(on),
    line: source.lineOf([...path, index]),
  }));
}
