import type { Evidence } from "../core/evidence.ts";
import type { Pulse } from "../schedules/adaptive.ts";
import type { Ref } from "./outcome.ts";

/** What a tick lends to its body. */
export interface BodyContext {
  loop: string;
  /** Counts the loop's ticks from 1. */
  tick: number;
  /** A folder for this tick's files. */
  folder: string;
  /** From the runbook: how many items one tick may take up. */
  maxItems: number;
  /** From the runbook: how long the tick may take. */
  timeoutMs: number;
  /** Aborts at the time-out, or when the operator stops the tick. */
  signal: AbortSignal;
  /** The operator's reply to the question that the last tick asked. */
  answer?: string;
  /** An escalation of an earlier tick is open. This tick closes it unless it breaks too. */
  isRecovering: boolean;
  now(): number;
  /** Files candidates at once, whatever the tick goes on to do. Returns those that are new. */
  propose(candidates: Candidate[]): Promise<Ref[]>;
  /** Notes something optional that is absent. It leads the summary, and leaves the outcome as it is. */
  degrade(what: string): void;
}

/**
 * Does a loop's work and states facts. The runner alone turns them into an outcome and a summary, files
 * candidates and escalates. A body that throws is taken as broken; a tracker's own error, as the tracker broken.
 */
export type Body = (context: BodyContext) => Promise<BodyResult>;

/** What was looked at, and how much was there. */
export interface Scan {
  /** Follows the number: `ready items`. */
  what: string;
  seen: number;
  /** For tracker intake: the lanes swept and omitted, and all that is open. */
  denominator?: { swept: string[]; omitted: string[]; open: number };
}

/** Work that a body suggests. The runner files it, unless it is known or was declined. */
export interface Candidate {
  title: string;
  body?: string;
  /** What makes two candidates the same. Absent: the title. */
  identity?: string;
  /** When its evidence arose, in epoch milliseconds. Only later evidence refiles a declined candidate. */
  evidenceAt?: number;
}

/** The makings of an escalation packet, in words that need no code to understand. */
export interface Breakage {
  /** Names the cause, the same on every tick, so that one cause is escalated once. */
  cause: string;
  /** What broke, as a sentence without its full stop. */
  what: string;
  attempted: string;
  /** What would restore it, as a sentence. */
  fix: string;
  /** Paths of logs, ids of runs, and the end of any output. */
  evidence: string[];
  /** The packet then goes to the gate inbox and the outbox. */
  isTracker?: boolean;
}

/** Each `what` is a sentence without its full stop. */
export type BodyResult = {
  refs?: Ref[];
  /** How an adaptive schedule is to take the tick, where its outcome would mislead. */
  pulse?: Pulse;
} & (
  | { kind: "scanned"; scan: Scan; candidates?: Candidate[] }
  /** It left something for a person, such as a blocked work item. `refs` says where. */
  | { kind: "proposed"; what: string; refs: Ref[] }
  /** Without a passed check that Pawl ran itself, this is not `change-proved`. */
  | { kind: "changed"; what: string; evidence: Evidence[]; hasBacklog?: boolean; candidates?: Candidate[] }
  /** `otherwise` says what happens if nobody answers: `nothing lands until you answer`. */
  | { kind: "waiting"; what: string; otherwise: string }
  /** The runner puts the question to the operator, and runs the body again once it has the reply. */
  | { kind: "asked"; question: string }
  | { kind: "broken"; breakage: Breakage }
);
