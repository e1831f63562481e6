import type { AgentChoice } from "../../agents/types.ts";
import type { EngineEvent } from "../state/events.ts";
import type { RunState } from "../state/run-state.ts";

interface Budget {
  task?: number;
  run?: number;
  day?: number;
}

/** The settings that decisions depend on. */
export interface Policy {
  jobs: number;
  agent: AgentChoice;
  fallbacks: AgentChoice[];
  /** The agents that can resume a conversation only in the folder where it began. */
  folderBoundAgents: string[];
  budget: Budget;
  /** Stop at the run's branch, and never move the target. */
  holds: boolean;
  /** A failed judgement is not revised in place: it quarantines the task, with a `refusal` on its record. */
  endsOnRefusal?: boolean;
  /** Whether someone may be there to answer. If not, a run that only waits on gates ends. */
  waitsForGates: boolean;
  /** The fingerprint of the credential that may answer gates. */
  operator: string;
}

/** Everything that a decision may look at. Decisions do no I/O and read no clock. */
export interface Situation {
  state: RunState;
  policy: Policy;
  now: number;
  /** The local date, and what all runs have spent on it. */
  today: { date: string; spentUsd: number };
  /** The keys of the commands under way. */
  busy: ReadonlySet<string>;
  /** Why this process is stopping, if it is. */
  stopReason?: string;
}

/** Returns the events that follow from the situation, if any. */
export type Rule = (situation: Situation) => EngineEvent[];

export function isStopping({ state, stopReason }: Situation): boolean {
  return stopReason !== undefined || state.run.isCanceled;
}
