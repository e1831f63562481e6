import { join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import type { ProcessIdentity } from "../process-table.ts";

export interface Limits {
  wallMs: number;
  /** Absent: silence is no fault. */
  idleMs?: number;
  /** How long to keep reading after the terminal record, or after the program itself has exited. */
  graceMs: number;
}

/** One command for the supervisor: an agent, a setup, a check or a hook. */
export interface Job {
  /** Holds the job's output and result, and names it. */
  folder: string;
  argv: string[];
  cwd: string;
  /** Added to the supervisor's environment. Never written to disk. */
  env: Record<string, string>;
  /** More of the environment, masked in the job's output whatever it looks like. */
  secrets?: Record<string, string>;
  /** Files that the job may write for the runner to read. They are masked too, once it has ended. */
  maskedFiles?: string[];
  stdinFile?: string;
  limits: Limits;
  /** Whether it goes on when its runner dies. */
  outlivesRunner: boolean;
  /** Tells the supervisor which watcher follows the output. */
  watch?: unknown;
}

/** `lost` means that the supervisor itself was killed. */
export type Ending = "exited" | "grace" | "idle" | "timeout" | "hopeless" | "stopped" | "lost";

export interface JobResult<Summary = unknown> {
  ending: Ending;
  /** Absent when a signal ended the program. */
  exitCode?: number;
  durationMs: number;
  /** The end of the output. */
  tail: string;
  /** Of the output file. Absent when nothing was printed. */
  outputDigest?: string;
  summary?: Summary;
}

/** What the supervisor renames to `started` just before it spawns the job. */
export interface Ticket {
  supervisor: ProcessIdentity;
}

export const TICKET_PREFIX = "ticket-";

export function jobFile(folder: string, file: "started" | "stop" | "progress" | "result" | "output"): string {
  return join(folder, file === "output" ? "output.log" : `${file}.json`);
}

export function ticketFile(folder: string, supervisorPid: number): string {
  return join(folder, `${TICKET_PREFIX}${supervisorPid}`);
}

/** The marker is in the variable's name, so that a job inside a job keeps both markers. */
export function markerOf(folder: string): string {
  return `PAWL_JOB_${digestOf([folder])}`;
}

export function succeeded({ ending, exitCode }: JobResult): boolean {
  return (ending === "exited" || ending === "grace") && exitCode === 0;
}
