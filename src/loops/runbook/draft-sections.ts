import { oneLine } from "../../core/text.ts";
import { type BodySpec, describeBody, type Loop } from "../loop.ts";
import type { SectionTitle } from "./outline.ts";

interface Habits {
  reads: string;
  selects: string;
  proves: string;
  doesAlone: string;
}

const LANDS = "Alone, it has an agent work in a separate copy, and lands only what passes the checks.";
const CHECKED =
  "The checks pass on the exact files that land. Pawl runs them itself; the agent's word never counts.";

const HABITS: Record<BodySpec["kind"], Habits> = {
  command: {
    reads: "Whatever the command reads. Pawl sees its exit code, its output and its report.",
    selects: "The command chooses. Of what it suggests, at most `maxItems` new items are filed in one tick.",
    proves: "A change counts only when the loop's checks pass afterwards. The command's word never counts.",
    doesAlone: "Alone, it runs the command in the checkout and files what the command suggests.",
  },
  prompt: {
    reads: "The committed files of this repository.",
    selects:
      "The agent follows the prompt. Of what it suggests, at most `maxItems` new items are filed in one tick.",
    proves: CHECKED,
    doesAlone: LANDS,
  },
  plan: {
    reads: "The plan's file, and the commits that say which of its tasks are done.",
    selects: "The plan's unfinished tasks in order, at most `maxItems` in one tick.",
    proves: CHECKED,
    doesAlone: LANDS,
  },
  queue: {
    reads: "The queue's tasks.",
    selects: "The tasks that are first in line, at most `maxItems` in one tick.",
    proves: CHECKED,
    doesAlone: "Alone, it works on each task as far as the queue's own settings allow.",
  },
  intake: {
    reads: "The tracker's lanes, and each item's text and comments.",
    selects: "The oldest ready items that have no open children, at most `maxItems` in one tick.",
    proves: `${CHECKED} The evidence is posted on the item.`,
    doesAlone: LANDS,
  },
};

/** First answers, true of the loop as it is registered. They name the values and do not repeat them. */
export function draftSections({ name, body }: Loop, intent?: string): Record<SectionTitle, string> {
  const { reads, selects, proves, doesAlone } = HABITS[body.kind];
  return {
    Intent: oneLine(
      intent ?? `Keeps ${describeBody(body)} running without anyone having to start it.`,
      Infinity,
    ),
    "Sources of truth": reads,
    "Candidate selection": selects,
    "Scope/bounds": "It works on this repository only. A tick is stopped when it has run for `timeout`.",
    Proof: proves,
    "Autonomous-vs-approval boundary": `${doesAlone} It asks a person where \`approval\` says, and when it has a question.`,
    Escalation:
      "When it cannot go on, it files one item for each cause, which says what broke and asks one question.",
    Recovery: "Restore what the item names, then close the item. The next tick carries on by itself.",
    "Next-run state": `Nothing is kept in memory. The tracker and \`pawl loop history ${name}\` hold all that it knows.`,
    "Retirement condition":
      "When it has produced nothing for `retireAfter`, it proposes its own teardown once, and runs on until a person decides.",
  };
}
