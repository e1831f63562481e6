import { formatDuration } from "../../core/duration.ts";
import { InputError, locate, messageOf, type Problem } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { TrackerUnreadable } from "../../trackers/tracker.ts";
import type { Breakage } from "../body.ts";

export function asClause(sentence: string): string {
  return oneLine(sentence, 400).replace(/\.$/, "");
}

export function explainError(error: unknown): Breakage {
  const attempted = "The loop began its work, and stopped at this fault.";
  if (error instanceof TrackerUnreadable) {
    const what = `The tracker cannot be used: ${asClause(error.message)}`;
    return {
      cause: `tracker:${error.fault}`,
      what,
      attempted,
      fix: error.fix,
      evidence: [],
      isTracker: true,
    };
  }
  if (error instanceof InputError)
    return explainProblems("settings", "Its settings cannot be used", error.problems);
  return {
    cause: "fault",
    what: `It met an unexpected fault: ${asClause(messageOf(error))}`,
    attempted,
    fix: "Have someone run `pawl doctor` on the machine and clear what it names.",
    evidence: error instanceof Error ? [error.stack ?? ""] : [],
  };
}

export function explainProblems(cause: string, lead: string, problems: Problem[]): Breakage {
  const [first = { message: "", fix: "" }] = problems;
  return {
    cause,
    what: `${lead}: ${asClause(locate(first))}`,
    attempted: "Nothing was run, as it could not be known to be within bounds.",
    fix: first.fix,
    evidence: problems.map(locate),
  };
}

export function explainTimeout(timeoutMs: number, folder: string): Breakage {
  return {
    cause: "timeout",
    what: `It ran out of time after ${formatDuration(timeoutMs)}`,
    attempted: "The loop worked until its time limit, and was then stopped.",
    fix: "Clear whatever makes it hang, or raise `timeout` in its runbook.",
    evidence: [folder],
  };
}

export function explainCutShort(how: "died" | "was stopped", folder: string): Breakage {
  return {
    cause: "cut-short",
    what: `Its runner ${how} before the tick finished`,
    attempted:
      "The loop began its work. Whatever an agent had done is saved, and the next tick carries it on.",
    fix: "If the machine was restarted or the tick was stopped on purpose, nothing is needed. If not, check its memory and disk.",
    evidence: [folder],
  };
}
