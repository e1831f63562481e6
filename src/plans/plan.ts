import type { Contract } from "../core/contract.ts";

export type Dialect =
  "markdown" | "speckit" | "kiro" | "openspec" | "checklist" | "ralph" | "taskmaster" | "yaml";

/** A command in a task's text that is not run as a check. */
export interface LeftOut {
  command: string;
  line: number;
  reason: string;
}

export interface PlanTask {
  /** The plan's own id, such as `3`, `1.2`, `T004` or `US-001`. */
  id: string;
  line: number;
  contract: Contract;
  /** Of the contract, its number and ticks aside. */
  digest: string;
  done: boolean;
  optional: boolean;
  /** Only the task-to-task edges that the plan states. */
  dependsOn: string[];
  /** The effective dependencies: stated edges, plus document order and phases where they bind. */
  needs: string[];
  wave?: number;
  leftOut: LeftOut[];
}

export interface PlanWarning {
  line?: number;
  message: string;
}

export interface Plan {
  dialect: Dialect;
  title: string;
  /** The text that belongs to no task, which every agent reads. */
  context: string;
  tasks: PlanTask[];
  /** Documents that the plan points to, as written: relative to the plan or to the repository. */
  links: string[];
  warnings: PlanWarning[];
}
