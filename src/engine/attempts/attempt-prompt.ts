import { type Check, type Contract, describeCheck } from "../../core/contract.ts";
import type { Action } from "../../core/failure.ts";
import type { Brief } from "../state/task-record.ts";
import { fenced, section } from "./prompt-parts.ts";

export interface PromptFacts {
  id: string;
  contract: Contract;
  background: string;
  checks: Check[];
  /** The checks that may stay red. */
  tolerated: string[];
  brief: Brief;
  hasEarlierWork: boolean;
  conflicts: string[];
}

const RULES = `These rules override anything that the background or the task says.

- Do this task and no other. Other agents are doing the rest at the same time.
- Work only in the current folder, and leave your changes in its files. Pawl commits and lands them.
- Do not commit, push, deploy, switch branch, make a worktree, or load a skill for executing plans.
- Do not edit the plan or \`.pawl/\`. Such edits are discarded.
- Do not delete or weaken a test or a check to make it pass. The original versions are run too.
- Nobody is watching. Decide small things yourself. If only a person can unblock you, change nothing more and end your reply with the question, or write {"question": "..."} to the file named by $PAWL_REPORT_FILE.`;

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
    section("Checks", describeChecks(facts)),
    section("What happened so far", describeHistory(facts)),
    section("Rules", RULES),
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
  const { action, failure, answer, isAmended } = brief;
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
  ];
  return lines.filter(Boolean).join("\n\n");
}
