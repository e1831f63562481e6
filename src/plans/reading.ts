import type { Problem } from "../core/errors.ts";
import type { Plan, PlanTask, PlanWarning } from "./plan.ts";

/** A replacement of part of the plan's text. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** A stated dependency: `task` comes after `on`. */
export interface Edge {
  task: string;
  on: string;
  line: number;
  /** It follows from a dependency on a whole phase or wave, so it is not a task-to-task edge. */
  wholeGroup?: boolean;
}

/** A task as its dialect gives it, before the graph is worked out. */
export interface ReadTask extends Omit<PlanTask, "dependsOn" | "needs"> {
  /** It states its dependencies, even as "none", so document order does not bind it. */
  free: boolean;
  /** Neighbours with the same value do not wait for each other. */
  together?: string;
  /** What marks it done in the plan's text. */
  ticks: Edit[];
}

/** An item that only holds tasks. It is ticked once they all are. */
export interface Parent {
  leaves: string[];
  ticks: Edit[];
}

/** What every dialect's reader returns. Tasks are in the order that binds them. */
export interface Reading extends Omit<Plan, "tasks" | "warnings"> {
  tasks: ReadTask[];
  edges: Edge[];
  parents: Parent[];
}

/** Collects what is wrong with a plan, so that one reading reports it all. */
export interface Findings {
  problems: Problem[];
  warnings: PlanWarning[];
}

export interface ReadContext extends Findings {
  /** The plan's path as the user knows it. */
  name: string;
  /** The absolute path of the user's checkout. */
  checkout?: string;
}

/** The reading of a plan whose problems are in the findings. */
export const UNREADABLE: Reading = {
  dialect: "yaml",
  title: "",
  context: "",
  links: [],
  tasks: [],
  edges: [],
  parents: [],
};
