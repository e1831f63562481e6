import { isLocked } from "../../journal/lock.ts";
import { type Diagnosis, judgeHealth, TICKED_WITHIN_MS } from "../../loops/judge-health.ts";
import { type Loop, loopLockFile, type Matter } from "../../loops/loop.ts";
import { sightMatters } from "../../loops/matters/sight-matters.ts";
import { findRunbookProblem } from "../../loops/runbook/read-runbook.ts";
import { findLoop } from "../../loops/store/loop-queries.ts";
import { isDriving, readSchedulerState } from "../scheduler/scheduler-state.ts";
import type { Session } from "../session.ts";
import { loopChores } from "./loop-chores.ts";

interface Sighted {
  loop: Loop;
  hasRunner: boolean;
}

export interface Survey {
  isSchedulerAlive: boolean;
  isTicked: boolean;
  loops: (Sighted & Diagnosis & { waiting: Matter[] })[];
}

/** Judges loops from the journal, their locks and the clock. It needs no scheduler, and writes nothing. */
export function surveyLoops(session: Session, loops: Loop[], now: number): Survey {
  const state = readSchedulerState(session.places, now);
  const isSchedulerAlive = isDriving(state, loopChores.name);
  const isTicked = Math.abs(now - (state.tick?.heartbeatAt ?? 0)) <= TICKED_WITHIN_MS;
  const judged = loops.map((listed) => {
    const { loop, hasRunner } = sightLoop(session, listed);
    const waiting = sightMatters(session.journal, loop);
    const runbookProblem = findRunbookProblem(session.place.root, loop, now);
    const sighting = { now, hasRunner, isSchedulerAlive, isTicked, waiting, runbookProblem };
    return { loop, hasRunner, waiting, ...judgeHealth(loop, sighting) };
  });
  return { isSchedulerAlive, isTicked, loops: judged };
}

export function sightLoop(session: Session, loop: Loop): Sighted {
  if (loop.open === undefined) return { loop, hasRunner: false };
  if (isLocked(loopLockFile(session.places, loop.name))) return { loop, hasRunner: true };
  // Its runner may have ended the tick, and let go, since the row was read.
  const again = findLoop(session.journal, loop.name);
  return again.open?.tick === loop.open.tick ? { loop: again, hasRunner: false } : sightLoop(session, again);
}
