import { isPass } from "../core/evidence.ts";
import { describeResult } from "../engine/judging/check-failures.ts";
import type { Findings } from "../engine/judging/gather-evidence.ts";
import { checksOf } from "./backlog.ts";
import type { Acceptance, Finding, ProjectRecord } from "./project-record.ts";
import type { Requirement } from "./spec/spec-schema.ts";

export function judgeRequirements(project: ProjectRecord, commit: string, gathered: Findings): Acceptance {
  const { tree, setupFailure } = gathered;
  const findings = project.spec.requirements.map((requirement) => judge(requirement, gathered));
  return { version: project.version, commit, tree, findings, setupFailure };
}

function judge(requirement: Requirement, gathered: Findings): Finding {
  const commands = new Set(checksOf(requirement).map(({ command }) => command));
  const evidence = gathered.evidence.filter(({ check }) => commands.has(check.command));
  const failed = gathered.failures.find(({ check }) => commands.has(check.command));
  return {
    requirement: requirement.id,
    // A check with no result has not passed.
    isMet: evidence.length === commands.size && evidence.every(({ verdict }) => isPass(verdict)),
    evidence,
    failure: failed && { message: describeResult(failed), detail: failed.tail },
  };
}
