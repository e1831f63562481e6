import { performAttempt } from "./attempts/perform-attempt.ts";
import type { Command } from "./decide/commands.ts";
import { judgeTask } from "./judging/judge-task.ts";
import { advanceTarget } from "./landing/advance-target.ts";
import { checkFinalTree } from "./landing/check-final-tree.ts";
import { integrateBatch } from "./landing/integrate-batch.ts";
import { syncBranch } from "./landing/sync-branch.ts";
import type { RunContext } from "./run-context.ts";
import type { EngineEvent } from "./state/events.ts";

/** Carries out one command, and returns the events that say how it ended. */
export function perform(context: RunContext, command: Command, signal: AbortSignal): Promise<EngineEvent[]> {
  switch (command.do) {
    case "attempt":
      return performAttempt(context, command.task, signal);
    case "judge":
      return judgeTask(context, command.task, signal);
    case "sync":
      return syncBranch(context, signal);
    case "integrate":
      return integrateBatch(context, command.tasks, signal);
    case "advance":
      return advanceTarget(context, command.isLastTry);
    case "check-final":
      return checkFinalTree(context, signal);
  }
}
