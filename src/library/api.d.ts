// What `import ... from "pawl"` offers. The build copies this file as it is, so it imports nothing.

/** Such as `500ms`, `2s`, `10m` or `3h`. */
export type Duration = string;

/** Each option is the `pawl run` flag of the same name, and is laid over `.pawl/config.yaml`. */
export interface RunPlanOptions extends CheckPlanOptions {
  /** A known agent's name, a shell command, or the file of a module whose default export is an `Agent`. */
  agent?: string | { command: string; format?: string } | { module: string | URL };
  model?: string;
  fallback?: string[];
  review?: "auto" | "always" | "never";
  reviewer?: string;
  jobs?: number;
  copy?: string[];
  hold?: boolean;
  /** `pr` proposes the work as a pull request, and moves no branch of yours. */
  land?: "pr" | "local";
  /** `false` returns once the pull request is open, without waiting for its CI. */
  wait?: boolean;
  idleTimeout?: Duration;
  timeout?: Duration;
  grace?: Duration;
  checkTimeout?: Duration;
  /** In US dollars. */
  budget?: number;
  taskBudget?: number;
  dayBudget?: number;
  /** Sinks of the config to tell, in place of its `notify` list. */
  notify?: string[];
  /** Your own sinks, by name. Each hears of progress, failures, gates and the ending. */
  sinks?: Record<string, Sink>;
  /** Called once each event is in the journal. What it throws is passed to `onNote`, and the run goes on. */
  onEvent?(event: RunEvent): void;
  /** Gets what the command line prints before and beside the events, such as warnings. */
  onNote?(line: string): void;
  /** Stops the agents and saves their work. The run ends `interrupted`, and the same call resumes it. */
  signal?: AbortSignal;
}

export interface CheckPlanOptions {
  /** The plan's path, from `root`. */
  plan: string;
  /** A folder in the repository. The default is the current one. */
  root?: string;
  only?: string[];
  from?: string;
  optional?: boolean;
  check?: string[];
  /** `false` runs no check, and reports the work as unverified. */
  checks?: boolean;
  setup?: string;
  onto?: string;
}

export interface Run {
  id: string;
  plan: string;
  target: string;
  outcome: "running" | "success" | "failed" | "held" | "waiting" | "canceled" | "interrupted" | "crashed";
  summary: string;
  /** The one thing to do next. */
  next?: string;
  /** Null is unknown, which is not zero. */
  costUsd: number | null;
  tasks: Task[];
  /** Only for a run that lands as one. */
  pullRequest?: PullRequest;
}

export interface PullRequest {
  state: "building" | "waiting" | "checking" | "ready" | "stuck" | "merged" | "closed" | "empty";
  summary: string;
  /** Absent until it has been opened. */
  number?: number;
  url?: string;
  /** The commit that was last pushed. */
  head?: string;
}

export interface Task {
  id: string;
  title: string;
  state: string;
  attempts: number;
  repairs: string[];
  commit: string | null;
  reason?: string;
  costUsd: number | null;
}

export interface Plan {
  dialect: string;
  warnings: string[];
  tasks: {
    id: string;
    title: string;
    done: boolean;
    dependsOn: string[];
    files: string[];
    checks: { command: string }[];
  }[];
}

export interface RunEvent {
  /** Such as `attempt.started` or `run.done`. */
  type: string;
  task?: string;
  at: Date;
  /** The line that `pawl audit` shows. */
  line: string;
}

export interface Notice {
  /** The same on every try. */
  id: string;
  kind: string;
  text: string;
  /** The gate that it asks about. */
  gate?: string;
  /** An earlier try may have arrived. */
  mayRepeat: boolean;
}

/** Delivers one notice. If it throws, the outbox tries again. */
export type Sink = (notice: Notice, signal: AbortSignal) => void | Promise<void>;

export interface Attempt {
  /** The worktree to change, which is also the current folder. */
  workspace: string;
  prompt: string;
  task: string;
  /** From 1. */
  number: number;
  /** `start`, a repair's name, or `review`. */
  action: string;
  model?: string;
  /** Notes progress in the journal. */
  checkpoint(text: string): void;
}

/** None of it is evidence: only the checks accept work. */
export interface AgentReport {
  /** Opens a gate. The answer comes in the next attempt's prompt. */
  question?: string;
  commitSubject?: string;
  costUsd?: number;
}

/** Runs in a process of its own, under the same limits as any agent. What it prints is its transcript. */
// biome-ignore lint/suspicious/noConfusingVoidType: an agent with nothing to report needs no return statement.
export type Agent = (attempt: Attempt) => AgentReport | void | Promise<AgentReport | void>;

/** Bad options, a bad plan or a repository that is not ready. Nothing has run. */
export declare class InputError extends Error {
  readonly problems: { message: string; fix: string; file?: string; line?: number }[];
}

/** Runs a plan to its end. A run that does not succeed resolves too: read its `outcome`. */
export declare function runPlan(options: RunPlanOptions): Promise<Run>;

/** Reads a plan, and runs nothing. */
export declare function checkPlan(options: CheckPlanOptions): Promise<Plan>;

/** The latest runs, newest first, or the one named. */
export declare function listRuns(options?: { root?: string; run?: string }): Promise<Run[]>;
