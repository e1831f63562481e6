import { type Check, describeCheck } from "../../core/contract.ts";
import type { LeftOut } from "../plan.ts";
import type { Mention } from "./mention.ts";
import { RUNS_TESTS } from "./programs.ts";
import { splitShell } from "./split-shell.ts";
import { REASONS, vetCommand } from "./vet-command.ts";

/** A pipe into `tail` only shortens what is shown, and would hide the exit code. */
const SHORTENED = /(?: 2>&1)? ?\| ?(?:tail|head)(?: -n)?(?: -?\d+)?$/;

interface Chosen {
  checks: Check[];
  leftOut: LeftOut[];
}

/** Sorts a task's commands into those that verify the finished task and the rest. */
export function chooseChecks(mentions: Mention[], task: { leavesRed: boolean; checkout?: string }): Chosen {
  const checks = new Map<string, Check>();
  const leftOut = new Map<string, LeftOut>();
  for (const mention of mentions) {
    const check = toCheck(mention);
    const key = describeCheck(check);
    const staysRed = task.leavesRed && mention.expects !== "pass" && runsTests(check.command);
    const expects = staysRed ? "fail" : mention.expects;
    const reason = vetCommand({ ...mention, command: check.command, expects }, task.checkout);
    if (reason === undefined) checks.set(key, check);
    else if (reason === REASONS.fails || !leftOut.has(key)) {
      leftOut.set(key, { command: mention.command, line: mention.line, reason });
    }
  }
  // A command that fails first and passes later is a check, and nothing is left out.
  for (const key of checks.keys()) leftOut.delete(key);
  return { checks: [...checks.values()], leftOut: [...leftOut.values()] };
}

function toCheck(mention: Mention): Check {
  const command = mention.command.replace(SHORTENED, "");
  const folder = mention.folder?.replace(/\/$/, "");
  return folder === undefined || folder === "." ? { command } : { command, folder };
}

function runsTests(command: string): boolean {
  return splitShell(command).some((segment) => RUNS_TESTS.test(segment.text));
}
