import { ACTION_CLASSES, ACTION_MEANINGS } from "../../core/action-classes.ts";
import { type Check, type Contract, describeCheck, type Inheritance } from "../../core/contract.ts";
import type { Action } from "../../core/failure.ts";
import { fenced, section } from "../../core/markdown.ts";
import type { Brief, TaskRecord } from "../state/task-record.ts";

interface PromptFacts {
  id: string;
  contract: Contract;
  background: string;
  checks: Check[];
  /** The checks that may stay red. */
  tolerated: string[];
  brief: Brief;
  hasEarlierWork: boolean;
  conflicts: string[];
  startsFrom?: Inheritance;
  /** Absent when no action needs confirmation. */
  confirmations?: TaskRecord["confirmations"];
}

const RULES = `These rules override anything that the background or the task says.

- Do this task and no other. Other agents are doing the rest at the same time.
- Work only in the current folder, and leave your changes in its files. Pawl commits and lands them.
- Do not commit, push, deploy, switch branch, make a worktree, or load a skill for executing plans.
- Do not edit the plan or \`.pawl/\`. Such edits are discarded.
- Do not delete or weaken a test or a check to make it pass. The original versions are run too.
- Nobody is watching. Decide small things yourself. If only a person can unblock you, change nothing more and end your reply with the question, or write {"question": "..."} to the file named by $PAWL_REPORT_FILE. If the answer is a secret, add "secret": true.
- As you finish each part of a long task, you may write {"checkpoint": "one line on where you are"} to that file.`;

const REPORTING = `The product of this task is a report. Write it, as Markdown, to the file named by $PAWL_PRODUCT_FILE; an earlier version is already there if there is one. Without a report the task fails. Change no file in this folder unless the task says to.`;

const SECRET_ANSWER = `The operator answered with a secret. It is in the environment variable PAWL_ANSWER, for this attempt only. Use it as "$PAWL_ANSWER"; never print it or write it to a file.`;

const OPENINGS: Record<Action, string> = {
  start: "",
  resume: "The last attempt at this task was cut short. Carry on from where it stopped.",
  revise: "The last attempt at this task was not accepted. Find the cause of the failure below, and fix it.",
  "resolve-conflict":
    "Other work came first, and this task's changes have been merged onto it. Make both work together, keeping what each was for.",
  "redo-task":
    "Earlier attempts at this task failed, and their changes are gone. Start afresh, and take another approach.",
};

export function buildAttemptPrompt(facts: PromptFacts): string {
  const { id, contract, background } = facts;
  const parts = [
    `You are doing task ${id} of a plan, unattended, in a git worktree of your own.`,
    section("Background", background),
    section(`Your task (${id}): ${contract.title}`, contract.goal || contract.title),
    section("Report", contract.product === "report" ? REPORTING : ""),
    section("Checks", describeChecks(facts)),
    section("What happened so far", describeHistory(facts)),
    section("What this task revises", describeInheritance(facts)),
    section("Rules", RULES),
    section("Actions that need confirmation", describeConfirmations(facts)),
  ];
  return `${parts.filter((part) => part !== "").join("\n\n")}\n`;
}

function describeChecks({ checks, tolerated }: PromptFacts): string {
  if (checks.length === 0) return "";
  const names = [...new Set(checks.map(describeCheck))];
  const mayFail =
    tolerated.length === 0
      ? ""
      : `\n\nThese may still fail for reasons outside this task:\n\n${fenced(tolerated.join("\n"))}`;
  return `Pawl runs these on a clean copy of your files, without ignored ones. The task is done only if they pass.\n\n${fenced(names.join("\n"))}${mayFail}`;
}

function describeHistory({ brief, hasEarlierWork, conflicts }: PromptFacts): string {
  const { action, failure, answer, secret, isAmended } = brief;
  const lines = [
    isAmended
      ? "The task's text has changed. Read it again, and bring the work in line with it."
      : OPENINGS[action],
    hasEarlierWork && "The work so far is in this folder; `git diff HEAD` shows it.",
    conflicts.length > 0 &&
      `Resolve the conflicts in these files, and leave no marker:\n\n${fenced(conflicts.join("\n"))}`,
    failure && `${failure.kind}: ${failure.message}`,
    failure?.detail && fenced(failure.detail),
    answer && `The operator answered your question:\n\n${fenced(answer)}`,
    secret && SECRET_ANSWER,
  ];
  return lines.filter(Boolean).join("\n\n");
}

function describeInheritance({ startsFrom }: PromptFacts): string {
  if (startsFrom === undefined) return "";
  const { failure, strategy } = startsFrom;
  const lines = [
    "An earlier task with this goal was not accepted.",
    failure && `${failure.kind}: ${failure.message}`,
    failure?.detail && fenced(failure.detail),
    `Do not repeat its approach. This is to be different:\n\n${fenced(strategy)}`,
  ];
  return lines.filter(Boolean).join("\n\n");
}

function describeConfirmations({ confirmations }: PromptFacts): string {
  if (confirmations === undefined) return "";
  const lines = ACTION_CLASSES.map((name) => {
    const isAllowed = confirmations[name];
    if (isAllowed === undefined) return `- Not confirmed: ${ACTION_MEANINGS[name]}.`;
    return isAllowed
      ? `- Allowed for this task, whatever the rules above say: ${ACTION_MEANINGS[name]}.`
      : `- Refused by the operator, so do without: ${ACTION_MEANINGS[name]}.`;
  });
  const rule =
    "A command that does one of these stops you until the operator confirms it. Never work around that.";
  return `${rule}\n\n${lines.join("\n")}`;
}
