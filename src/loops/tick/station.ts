import type { Journal } from "../../journal/journal.ts";
import type { Lock } from "../../journal/lock.ts";
import type { Audience } from "../../outbox/notice.ts";
import type { Pulse } from "../../schedules/adaptive.ts";
import type { Tracker } from "../../trackers/tracker.ts";
import type { Body, BodyContext } from "../body.ts";
import type { Ending, Loop } from "../loop.ts";
import type { Runbook } from "../runbook/read-runbook.ts";
import { findLoop } from "../store/loop-queries.ts";
import { type Update, updateLoop } from "../store/update-loop.ts";

/** All that the runner of one loop needs from the machine. */
export interface Station {
  name: string;
  journal: Journal;
  /** The fingerprint of the credential that may answer the loop's gates. */
  operator: string;
  audience: Audience;
  /** What was found absent while the station was set up. */
  degradations: string[];
  interrupt: AbortSignal;
  now(): number;
  random(): number;
  /** Undefined when another runner has the loop. */
  lock(waits: boolean): Promise<Lock | undefined>;
  folderOf(tick: number): string;
  readRunbook(loop: Loop): Runbook;
  openTracker(): Promise<Tracker>;
  createBody(loop: Loop, runbook: Runbook): Body;
  /** Whether there is anything to do. */
  probe(command: string, context: BodyContext): Promise<boolean>;
  /** Ends whatever a dead runner's tick left running. */
  clearAfter(tick: number): Promise<void>;
  /** Returns why the ping was not sent, if it was not. */
  ping(address: string, signal: "start" | "success" | "fail", text: string): Promise<string | undefined>;
}

/** One tick under way. */
export interface Shift {
  station: Station;
  tick: number;
  runbook: Runbook;
  degrade(what: string): void;
}

/** A tick's outcome, before its degradations are put in front. */
export interface Conclusion extends Omit<Ending, "degradations"> {
  pulse: Pulse;
  /** A failure of the body itself, which counts towards holding it back. */
  isStrike?: boolean;
  /** What the notice says after the summary. */
  detail?: string;
}

export function currentLoop({ journal, name }: Station): Loop {
  return findLoop(journal, name);
}

export function record({ journal, name, now }: Station, events: Update[]): Loop {
  return updateLoop(journal, name, now(), () => events);
}
