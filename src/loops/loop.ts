import { join } from "node:path";
import { CONFIG_FOLDER, lockFile, type Places } from "../config/places.ts";
import type { Evidence } from "../core/evidence.ts";
import { safeName } from "../core/names.ts";
import { oneLine } from "../core/text.ts";
import type { Schedule } from "../schedules/schedule.ts";
import type { Slots } from "../schedules/slots.ts";
import type { Outcome, Ref } from "./outcome.ts";

export type BodySpec =
  | { kind: "command"; command: string }
  | { kind: "prompt"; prompt: string }
  | { kind: "plan"; plan: string }
  | { kind: "queue"; queue: string }
  | { kind: "intake" };

/** What the operator registered. */
export interface LoopSpec {
  body: BodySpec;
  /** The agent, check and landing flags of `pawl run`. */
  flags: Record<string, unknown>;
  probe?: string;
  schedule: Schedule;
  /** Of the slots that fall due during a tick, `wait` runs the latest afterwards. */
  overlap: "skip" | "wait";
  /** Of the slots that nobody was there for, `latest` runs the latest. */
  catchUp: "latest" | "none";
  /** A Healthchecks address, or the name of a variable that holds one. */
  ping?: string;
  notify?: string[];
}

/** The part of a runbook that still binds when its file is gone. */
export interface Boundary {
  approval: "never" | "landing" | "always";
  protect: string[];
  /** US dollars for one run of an agent. */
  budget?: number;
}

export interface OpenTick {
  tick: number;
  /** Absent when none was due, for a tick that is manual or follows an answer. */
  slot?: number;
  /** The gate whose answer it follows. */
  answeredGate?: string;
  startedAt: number;
  timeoutMs: number;
  /** What the loop runs was changed after the tick began, so the tick proves nothing of it. */
  isOutdated?: boolean;
}

/** How a tick ended. */
export interface Ending {
  outcome: Outcome;
  summary: string;
  degradations: string[];
  refs: Ref[];
  evidence: Evidence[];
}

export type Tick = Pick<OpenTick, "tick" | "slot" | "startedAt"> & Ending & { endedAt: number };

export const MISS_REASONS = {
  overlap: "the tick before was still running",
  late: "nothing ran the loop in time",
} as const;

export type Miss = Slots & { reason: keyof typeof MISS_REASONS };

/** Something that a loop has put to the operator. */
export interface Matter {
  /** Its marker in the tracker. */
  id: string;
  kind: "escalation" | "retirement" | "approval";
  what: string;
  /** Absent between the intent to file it and the filing. */
  ref?: Ref;
}

export interface Loop extends LoopSpec {
  name: string;
  registeredAt: number;
  /** A manual tick has passed since what it runs last changed. */
  isProven: boolean;
  isPaused: boolean;
  isRetired: boolean;
  boundary?: Boundary;
  /** Names the runbook that last passed the lint. */
  soundDigest?: string;

  /** The first slot that has neither a tick nor a miss. Absent while it is not scheduled. */
  dueAt?: number;
  /** A clock that reads less than this has been set back. */
  clockFloor?: number;
  /** The wait that an adaptive schedule has come to. */
  intervalMs?: number;

  ticks: number;
  /** Only the loop's lock says whether its runner lives. */
  open?: OpenTick;
  last?: Tick;
  /** The gate that its last tick ended on. The answer calls for a tick at once. */
  awaitedGate?: string;
  /** Newest first. */
  recent: Outcome[];
  /** Failures in a row that count towards holding the body back. */
  strikes: number;
  /** When it last proposed, changed or asked something. */
  producedAt?: number;
  resumedAt?: number;
  missed: number;
  /** The latest miss, until a whole period has gone by without one. */
  lapse?: Miss & { afterTick: number };
  matters: Matter[];
}

export const STREAM_PREFIX = "loop:";

/** Its stream in the journal, the owner of its gates and the scope of its notices. */
export function streamOf(name: string): string {
  return STREAM_PREFIX + name;
}

export function markerOf(name: string, ...parts: string[]): string {
  return ["pawl", "loop", safeName(name), ...parts].join(":");
}

export function stateOf(loop: Loop): "unproven" | "scheduled" | "paused" | "retired" {
  if (loop.isRetired) return "retired";
  if (loop.isPaused) return "paused";
  return loop.isProven ? "scheduled" : "unproven";
}

export function describeBody(body: BodySpec): string {
  switch (body.kind) {
    case "command":
      return `the command \`${oneLine(body.command, 80)}\``;
    case "prompt":
      return `an agent with the prompt "${oneLine(body.prompt, 80)}"`;
    case "plan":
      return `the plan ${body.plan}`;
    case "queue":
      return `the queue ${body.queue}`;
    case "intake":
      return "the tracker's ready items";
  }
}

export function runbookPathOf(name: string): string {
  return `${CONFIG_FOLDER}/runbooks/${name}.md`;
}

export function loopLockFile(places: Places, name: string): string {
  return lockFile(places, `loop-${safeName(name)}`);
}

export function loopFolderOf({ state }: Places, name: string): string {
  return join(state, "loops", safeName(name));
}

export function tickFolderOf(places: Places, name: string, tick: number): string {
  return join(loopFolderOf(places, name), String(tick));
}
