import type { AgentChoice, Conversation } from "../agents/types.ts";
import type { ActionRules } from "../core/action-classes.ts";
import type { Check } from "../core/contract.ts";
import type { Evidence } from "../core/evidence.ts";
import type { Failure } from "../core/failure.ts";
import type { Usage } from "../core/usage.ts";
import type { Report } from "../core/work.ts";
import type { SealedSecret } from "../gates/gate.ts";
import type { AttemptResult } from "./state/events.ts";
import type { Attempt, Seat } from "./state/task-record.ts";

export interface AttemptOrder {
  task: string;
  attempt: Attempt;
  /** Names the attempt's transcript. Giving the same order again adopts the attempt, and starts no second agent. */
  folder: string;
  /** Where the snapshot is kept. */
  ref: string;
  /** Earlier work on the attempt's base, to start from. */
  startsFrom?: string;
  prompt: string;
  checks: Check[];
  resume?: Conversation;
  /** The label of the workers that can do it, and where the task's last attempt ran. */
  runsOn?: string;
  lastSeat?: Seat;
  title: string;
  trailers: string;
  /** For a task whose product is a report. */
  reporting?: { earlier?: Report };
  /** A secret answer, and the run that holds it. Only the executor reads it, as the agent starts. */
  secret?: { run: string; sealed: SealedSecret };
  actions?: ActionRules;
  /** Gets the agent's note on its progress while it runs. The same note may come many times. */
  onCheckpoint?(text: string): void;
}

export interface CheckOrder {
  commit: string;
  /** All of them run, in order, in one clean workspace. */
  checks: Check[];
}

export interface CheckResult extends Omit<Evidence, "tree"> {
  /** The end of the output. */
  tail: string;
}

export type CheckReport = { results: CheckResult[] } | { setupFailure: Failure };

/** A question for a fresh, read-only agent that has a commit in front of it. */
export interface ConsultOrder {
  agent: AgentChoice;
  folder: string;
  commit: string;
  prompt: string;
  budgetUsd?: number;
  /** `PAWL_ACTION` and the like. */
  env: Record<string, string>;
}

export interface Consultation {
  answer: string;
  usage: Usage;
  failure?: Failure;
}

/** Where agents and checks run. The engine keeps the journal, the decisions and the landing. */
export interface Executor {
  /** Gets ready for this many attempts at once, while the engine checks the base. */
  warmUp(commit: string, slots: number): Promise<void>;
  /** When the signal aborts, the agent is ended and the result still holds its work. */
  attempt(order: AttemptOrder, signal: AbortSignal): Promise<AttemptResult>;
  /** Rejects when the signal aborts. */
  check(order: CheckOrder, signal: AbortSignal): Promise<CheckReport>;
  consult(order: ConsultOrder, signal: AbortSignal): Promise<Consultation>;
  /** Workspaces with unsaved work stay reserved for the next runner. */
  close(options: { hasUnsavedWork: boolean }): Promise<void>;
}
