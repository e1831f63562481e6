import { type Survey, surveyLoops } from "../../app/loops/survey-loops.ts";
import type { Session } from "../../app/session.ts";
import { describeCheck } from "../../core/contract.ts";
import { formatDuration } from "../../core/duration.ts";
import { count } from "../../core/text.ts";
import { formatTime } from "../../core/time.ts";
import { HEALTHS } from "../../loops/health.ts";
import { judgeFleet } from "../../loops/judge-health.ts";
import { describeBody, type Loop, runbookPathOf, stateOf, type Tick } from "../../loops/loop.ts";
import { describeSchedule } from "../../schedules/schedule.ts";
import type { FleetView, LoopTickView, LoopView } from "../views/loop-view.ts";

export function viewTick(loop: string, { evidence, ...tick }: Tick): LoopTickView {
  const proofs = evidence.map(({ check, tree, verdict, output }) => {
    return { command: describeCheck(check), tree, verdict, output: output?.file };
  });
  return { loop, ...tick, runbook: runbookPathOf(loop), evidence: proofs };
}

/** For a tick that the journal holds no outcome of. */
export function viewUnrecorded(
  loop: string,
  facts: Pick<Tick, "outcome" | "summary"> & Partial<Tick>,
): LoopTickView {
  const now = Date.now();
  return viewTick(loop, {
    tick: 0,
    startedAt: now,
    endedAt: now,
    degradations: [],
    refs: [],
    evidence: [],
    ...facts,
  });
}

export function viewFleet(session: Session, registered: Loop[]): FleetView {
  const { loops, isSchedulerAlive } = surveyLoops(session, registered, Date.now());
  const healths = loops.map(({ health }) => health);
  const tally = HEALTHS.filter((each) => healths.includes(each)).map(
    (each) => `${healths.filter((health) => health === each).length} ${each}`,
  );
  return {
    verdict: judgeFleet(healths),
    summary:
      loops.length === 0 ? "No loop is registered." : `${count(loops.length, "loop")}: ${tally.join(", ")}.`,
    isSchedulerAlive,
    loops: loops.map(viewSurveyed),
  };
}

export function viewLoop(session: Session, loop: Loop): LoopView {
  const [view] = viewFleet(session, [loop]).loops;
  if (view === undefined) throw new Error(`The loop ${loop.name} was not surveyed.`);
  return view;
}

function viewSurveyed(surveyed: Survey["loops"][number]): LoopView {
  const { loop, hasRunner, health, observed, remedy, waiting } = surveyed;
  const { name, dueAt, last, recent, missed } = loop;
  return {
    name,
    health,
    state: stateOf(loop),
    body: describeBody(loop.body),
    expected: describeExpected(loop),
    observed,
    remedy,
    runbook: runbookPathOf(name),
    isRunning: hasRunner,
    dueAt,
    last: last && viewTick(name, last),
    recent,
    missed,
    matters: waiting.map(({ kind, what, ref }) => ({ kind, what, ref })),
  };
}

function describeExpected({ body, schedule, intervalMs, dueAt }: Loop): string {
  const pace = intervalMs === undefined ? "" : `, now ${formatDuration(intervalMs)}`;
  const next = dueAt === undefined ? "" : `; due at ${formatTime(dueAt)}`;
  return `Runs ${describeBody(body)} ${describeSchedule(schedule)}${pace}${next}.`;
}
