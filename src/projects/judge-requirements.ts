import { isPass } from "../core/evidence.ts";
import { cannotRun, describeResult, findBlockedCheck } from "../engine/judging/check-failures.ts";
import type { Findings } from "../engine/judging/gather-evidence.ts";
import { checksOf } from "./backlog.ts";
import type { Acceptance, Finding, ProjectRecord } from "./project-record.ts";
import type { Requirement } from "./spec/spec-schema.ts";

/** `checkErrors` are the texts by which a check shows that it lacks a permission. */
export function judgeRequirements(
  project: ProjectRecord,
  commit: string,
  gathered: Findings,
  checkErrors: string[],
): Acceptance {
  const { tree, setupFailure } = gathered;
  const findings = project.spec.requirements.map((requirement) => judge(requirement, gathered, checkErrors));
  return { version: project.version, commit, tree, findings, setupFailure };
}

function judge(requirement: Requirement, gathered: Findings, checkErrors: string[]): Finding {
  const commands = new Set(checksOf(requirement).map(({ command }) => command));
  const evidence = gathered.evidence.filter(({ check }) => commands.has(check.command));
  const failures = gathered.failures.filter(({ check }) => commands.has(check.command));
  const unrunnable = failures.find(({ verdict }) => verdict === "unrunnable");
  const obstacle = unrunnable ? cannotRun(unrunnable) : findBlockedCheck(failures, checkErrors);
  const failed = obstacle === undefined ? failures[0] : undefined;
  return {
    requirement: requirement.id,
    // A check with no result has not passed.
    isMet: evidence.length === commands.size && evidence.every(({ verdict }) => isPass(verdict)),
    evidence,
    failure: failed && { message: describeResult(failed), detail: failed.tail },
    obstacle,
  };
}
