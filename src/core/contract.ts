import type { Failure } from "./failure.ts";
import type { Report, Work } from "./work.ts";

/** A shell command whose exit code says whether a tree is good. */
export interface Check {
  command: string;
  /** Where it runs, relative to the repository's root. Absent: the root. */
  folder?: string;
  /** The label of the workers that can run it, which is its task's. */
  runsOn?: string;
}

/** What a task must achieve, and how Pawl will know. */
export interface Contract {
  title: string;
  /** The task's whole text, as the agent reads it. */
  goal: string;
  /** Paths, folders or globs that the task names, relative to the repository's root. */
  files: string[];
  /** Those of `files` that the task is told to delete. */
  deletes: string[];
  /** Run in order, in one workspace. */
  checks: Check[];
  /** Acceptance written in prose, for the reviewer. */
  criteria: string[];
  /** A tests-first task: it may leave the repository's checks red. */
  leavesRed: boolean;
  /** Its checks passed on work that a person rejected, so they cannot show that no change is needed. */
  needsChange?: boolean;
  /** Work for a person; it becomes a gate. */
  manual: boolean;
  /** `report`: it must write a report, and needs no diff. */
  product?: "commit" | "report";
  /** Once it has passed, the operator must approve that very work before it is integrated or verified. */
  needsApproval?: boolean;
  /** With `needsApproval`: work that changes no file needs none. */
  approvesChangesOnly?: boolean;
  agent?: string;
  model?: string;
  /** The label of the workers that can do it. It means nothing to a run on one machine. */
  runsOn?: string;
}

/** What a task takes over from an earlier one that did not make it. */
export interface Inheritance {
  work?: Work;
  report?: Report;
  failure?: Failure;
  /** What is to be different this time. */
  strategy: string;
}

/** A task as a way in hands it to the engine. */
export interface TaskSpec {
  id: string;
  contract: Contract;
  /** Identifies the contract's content. Renumbering or ticking a task leaves it the same. */
  digest: string;
  /** Tasks that must be integrated first. If one does not make it, this one is skipped. */
  needs: string[];
  /** No task starts while one of a lower wave is unsettled. */
  wave?: number;
  /** For a way in that numbers its own amendments. The engine's contract version is never below it. */
  version?: number;
  startsFrom?: Inheritance;
}

/** What a task needs a machine for, its own checks need too. */
export function placeOn(runsOn: string | undefined, contract: Contract): Contract {
  if (runsOn === undefined) return contract;
  return { ...contract, runsOn, checks: contract.checks.map((check) => ({ ...check, runsOn })) };
}

export function describeCheck({ command, folder }: Check): string {
  return folder === undefined ? command : `(in ${folder}) ${command}`;
}
