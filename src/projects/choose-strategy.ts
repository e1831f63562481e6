import { oneLine } from "../core/text.ts";
import type { QueueTask, Strategy } from "../queues/queue-task.ts";

// One for each round. Past the last, only new evidence makes a revision differ.
const TACTICS = [
  "Run the failing check first, and state why the last work failed it. Mend that cause, and nothing else.",
  "Assume that the last diagnosis was wrong. Read the check and the code that it exercises, and test one other explanation before you edit.",
  "Set the earlier approach aside, and build the smallest thing that meets the goal in another way.",
];

/** How the next revision of a failed task differs, when no person is there to say. */
export function chooseStrategy({ judgement, revision }: QueueTask): Strategy {
  const { kind, message = "", detail = "" } = judgement?.failure ?? {};
  if (kind === "changes-requested") return { tactic: detail || message };
  return { tactic: TACTICS[revision?.round ?? 0], evidence: oneLine(`${message} ${detail}`, 400) };
}
