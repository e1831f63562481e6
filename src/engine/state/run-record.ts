import type { Failure } from "../../core/failure.ts";
import type { Answer, Gate } from "../../gates/gate.ts";
import type { Obstacle } from "../../git/move-branch.ts";
import type { ProcessIdentity } from "../../process/process-table.ts";
import type { Spend } from "./spend.ts";

export type Outcome = "success" | "failed" | "held" | "waiting" | "canceled" | "interrupted" | "crashed";

/** How a run attempt ended: one named outcome and one plain line. */
export interface Ending {
  outcome: Outcome;
  summary: string;
  /** The one thing to do next. */
  next?: string;
}

/** What identifies a run, and what each start of it pins. */
export interface RunFacts {
  id: string;
  /** Where its tasks come from, such as a plan's path. */
  source: string;
  target: string;
  /** The run's own branch. */
  branch: string;
  checks: string[];
  owner: ProcessIdentity;
}

/** Where the run's branch stands against the target. */
export interface Head {
  tip: string;
  /** The checks that fail on the tip. While there are any, the target stays where it is. */
  red: string[];
  /** The last commit of the run's branch that needs no landing. */
  landed: string;
  /** Where the target was last seen. Absent while that branch does not exist. */
  target?: string;
}

export interface PendingGate {
  gate: Gate;
  answer?: Answer;
  /** For a budget's gate: the limit that a yes would set. */
  ceilingUsd?: number;
}

export interface ProviderState {
  parkedUntil: number;
  /** Failures in a row. */
  strikes: number;
}

export interface RunRecord extends RunFacts {
  attempt: number;
  /** Whether this run attempt carries on an unfinished one. */
  resumes: boolean;
  startedAt: number;
  endedAt?: number;
  ending?: Ending;
  isCanceled: boolean;

  /** Absent until this run attempt has read git and checked the base. */
  head?: Head;
  /** The run's branch must be synced before anything else lands. */
  hasTargetMoved: boolean;
  /** The digests of amended or superseded contracts, whose commits the run's branch may still hold. */
  withdrawn?: string[];
  /** Red since before any task of this run. */
  inheritedRed: string[];
  /** Red checks that the operator dropped. */
  droppedChecks: string[];
  /** Checks that passed only on their second try. */
  flakyChecks: string[];
  /** What keeps the base or the final tree from being checked. */
  blocker?: Failure;

  batches: number;
  /** The tasks of a refused batch that bisection has not cleared yet. */
  suspects: string[];
  /** A move of the target that was begun and not seen to end. */
  moveIntent?: { from?: string; to: string; at: number };
  obstacle?: Obstacle & { tip: string; tries: number; at: number; isLastTry: boolean };
  /** The tip on which every task's checks have passed. */
  finalTip?: string;

  /** By key. */
  gates: Record<string, PendingGate>;
  gatesOpened: number;
  providers: Record<string, ProviderState>;
  /** Budgets that the operator has raised, by gate key. */
  ceilings: Record<string, number>;
  spend: Spend;
  /** What counts against the run's budget. */
  spentUsd: number;
}

/** The key of the gate that opens when a task has spent its own budget. */
export function taskBudgetKey(task: string): string {
  return `budget:task:${task}`;
}

export function headOf({ id, head }: RunRecord): Head {
  if (head === undefined) throw new Error(`The branch of run ${id} has not been synced.`);
  return head;
}

/** Whether the next start carries this run attempt on, with its ladders and its budget. */
export function isUnfinished({ ending }: RunRecord): boolean {
  return ending === undefined || ending.outcome === "interrupted" || ending.outcome === "waiting";
}
