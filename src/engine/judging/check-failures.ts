import { basename } from "node:path";
import { SETUP_INPUTS } from "../../config/detect-commands.ts";
import { type Contract, describeCheck } from "../../core/contract.ts";
import { formatDuration } from "../../core/duration.ts";
import type { Failure } from "../../core/failure.ts";
import type { Change } from "../../git/trees.ts";
import type { CheckResult } from "../executor.ts";
import { namesAnyFile, scriptsOf, simpleCommands } from "./command-words.ts";

export function describeResult({ check, verdict, exitCode, durationMs }: CheckResult): string {
  const name = `\`${describeCheck(check)}\``;
  if (verdict === "timed-out") return `${name} was stopped after ${formatDuration(durationMs)}.`;
  const exit = exitCode === undefined ? "ended by a signal" : `exit ${exitCode}`;
  return `${name} ${verdict === "unrunnable" ? "could not run" : "failed"} (${exit}).`;
}

export function cannotRun(result: CheckResult): Failure {
  return {
    kind: "check-unrunnable",
    message: describeResult(result),
    detail: result.tail,
    fix: "Install the program that it needs (or have --setup do so), or correct the command.",
    rejudge: true,
  };
}

/** A check that failed for want of a permission says nothing of the work, and only a person can give one. */
export function findBlockedCheck(results: CheckResult[], errors: string[]): Failure | undefined {
  for (const result of results.filter(({ verdict }) => verdict === "failed" || verdict === "timed-out")) {
    const error = errors.find((each) => result.tail.toLowerCase().includes(each.toLowerCase()));
    if (error === undefined) continue;
    return {
      kind: "check-blocked",
      message: `${describeResult(result)} It printed "${error}".`,
      detail: result.tail,
      fix: "Give the permission, or authorise the device. If none is missing, list that text under `confirm.except`.",
      rejudge: true,
    };
  }
  return undefined;
}

export function explainCheckFailure(result: CheckResult, contract: Contract, changes: Change[]): Failure {
  if (result.verdict === "unrunnable" && !isTasksDoing(result, contract, changes)) return cannotRun(result);
  const kind = result.verdict === "timed-out" ? "check-timeout" : "check-failed";
  return { kind, message: describeResult(result), detail: result.tail };
}

/** A missing program is the machine's fault, unless the task removed it or was to write it. */
function isTasksDoing({ check, tail }: CheckResult, { files }: Contract, changes: Change[]): boolean {
  const paths = changes.map(({ path }) => path);
  // Only the shell's own complaint: a package manager also repeats the command, with its arguments.
  const complaints = (
    tail.match(/^.*(not found|Permission denied|No such file|cannot open).*$/gim) ?? []
  ).join("\n");
  const scripts = simpleCommands(check.command).flatMap((words) => scriptsOf(words));
  const isMissingScript = (script: string): boolean =>
    !script.startsWith("/") &&
    complaints.includes(script) &&
    (files.length === 0 || namesAnyFile({ ...check, command: script }, files));
  return (
    scripts.some(isMissingScript) || touchesSetup(paths) || paths.some((path) => complaints.includes(path))
  );
}

/** Setup that the diff broke is the task's fault. Any other is the machine's. */
export function explainSetupFailure(failure: Failure, changedPaths: string[]): Failure {
  if (failure.kind === "check-blocked") return failure;
  if (!touchesSetup(changedPaths, failure.paths)) return { ...failure, paths: undefined, rejudge: true };
  return { kind: "check-failed", message: failure.message, detail: failure.detail };
}

function touchesSetup(paths: string[], furtherInputs: string[] = []): boolean {
  return paths.some((path) => SETUP_INPUTS.includes(basename(path)) || furtherInputs.includes(path));
}
