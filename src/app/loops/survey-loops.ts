import { isLocked } from "../../journal/lock.ts";
import { type Diagnosis, judgeHealth } from "../../loops/judge-health.ts";
import { type Loop, loopLockFile } from "../../loops/loop.ts";
import { readRunbook } from "../../loops/runbook/read-runbook.ts";
import { findLoop } from "../../loops/store/loop-queries.ts";
import { isDriving, readSchedulerState } from "../scheduler/scheduler-state.ts";
import type { Session } from "../session.ts";
import { loopChores } from "./loop-chores.ts";

export interface Sighted {
  loop: Loop;
  hasRunner: boolean;
}

export interface Survey {
  isSchedulerAlive: boolean;
  loops: (Sighted & Diagnosis)[];
}

/** Judges loops from the journal, their locks and the clock. It needs no scheduler, and writes nothing. */
export function surveyLoops(session: Session, loops: Loop[], now: number): Survey {
  const isSchedulerAlive = isDriving(readSchedulerState(session.places, now), loopChores.name);
  const judged = loops.map((listed) => {
    const { loop, hasRunner } = sightLoop(session, listed);
    const [runbookProblem] = readRunbook(session.place.root, loop, now).problems;
    return { loop, hasRunner, ...judgeHealth(loop, { now, hasRunner, isSchedulerAlive, runbookProblem }) };
  });
  return { isSchedulerAlive, loops: judged };
}

export function sightLoop(session: Session, loop: Loop): Sighted {
  if (loop.open === undefined) return { loop, hasRunner: false };
  if (isLocked(loopLockFile(session.places, loop.name))) return { loop, hasRunner: true };
  // Its runner may have ended the tick, and let go, since the row was read.
  const again = findLoop(session.journal, loop.name);
  return again.open?.tick === loop.open.tick ? { loop: again, hasRunner: false } : sightLoop(session, again);
}
