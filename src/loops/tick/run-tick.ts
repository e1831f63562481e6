import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { readGate } from "../../gates/gate-store.ts";
import type { Loop, OpenTick, Tick } from "../loop.ts";
import { escalate } from "../matters/escalate.ts";
import { followAnswers, reviewItems } from "../matters/review-matters.ts";
import { claimSlot } from "../plan-slots.ts";
import { noteRunbook } from "../runbook/note-runbook.ts";
import type { Runbook } from "../runbook/read-runbook.ts";
import type { LoopEvent } from "../store/loop-events.ts";
import { updateLoop } from "../store/update-loop.ts";
import { explainCutShort } from "./breakages.ts";
import { doWork } from "./do-work.ts";
import { endingOf, endTick } from "./end-tick.ts";
import { type Conclusion, currentLoop, type Shift, type Station } from "./station.ts";

/** `busy`: another runner has the loop. `idle`: no slot was to be served. */
export type TickResult = Tick | "busy" | "idle";

/** Records the outcome of any tick whose runner died, then runs one tick if a slot, an answer or a person calls for it. */
export async function runTick(station: Station, isManual: boolean): Promise<TickResult> {
  const lock = await station.lock(isManual && currentLoop(station).overlap === "wait");
  if (lock === undefined) return "busy";
  try {
    // With the lock held, an open tick is one whose runner died.
    const { open: orphan } = currentLoop(station);
    if (orphan !== undefined) await endDeadTick(station, orphan);
    followAnswers(station);

    const runbook = station.readRunbook(currentLoop(station));
    const { open } = startTick(station, runbook, isManual);
    return open === undefined ? "idle" : await carryOut(station, open, runbook, isManual);
  } finally {
    lock.release();
  }
}

/** The slot is claimed and the tick begun in one transaction, so no slot is served twice or lost. */
function startTick({ journal, name, now }: Station, runbook: Runbook, isManual: boolean): Loop {
  const time = now();
  return updateLoop(journal, name, time, (loop): LoopEvent[] => {
    const { events, slot } = claimSlot(loop, time, isManual);
    const gate = loop.awaitedGate === undefined ? undefined : readGate(journal, loop.awaitedGate);
    const answeredGate = gate?.state === "answered" ? gate.id : undefined;
    const isCalled = slot !== undefined || (answeredGate !== undefined && loop.dueAt !== undefined);
    if (loop.isRetired || !(isManual || isCalled)) return events;
    const timeoutMs = runbook.values.timeout;
    return [
      ...events,
      ...noteRunbook(loop, runbook),
      { type: "loop.started", tick: loop.ticks + 1, slot, answeredGate, timeoutMs },
    ];
  });
}

async function carryOut(
  station: Station,
  open: OpenTick,
  runbook: Runbook,
  isManual: boolean,
): Promise<Tick> {
  const { tick, slot, startedAt } = open;
  const { ping } = currentLoop(station);
  const { shift, degradations } = beginShift(station, tick, runbook);
  if (runbook.state === "missing") degradations.unshift("Runbook missing — ran on defaults");
  const unsent = ping && (await station.ping(ping, "start", ""));
  if (unsent) shift.degrade(`Ping not sent — ${unsent}`);

  let conclusion = UNRECORDED;
  let recorded: Tick | undefined;
  try {
    conclusion = await doWork(shift, isManual);
    recorded = endTick(station, conclusion, degradations, isManual ? "manual" : "scheduled").last;
  } catch (error) {
    degradations.unshift(
      `Journal unwritable (${oneLine(messageOf(error), 80)}) — this outcome is not recorded`,
    );
  }
  const ended = recorded ?? {
    tick,
    slot,
    startedAt,
    endedAt: station.now(),
    ...endingOf(conclusion, degradations),
  };
  // With no journal, the monitor is the only one left who can tell anybody.
  const isWell = recorded !== undefined && ended.outcome !== "recovery-required";
  if (ping) await station.ping(ping, isWell ? "success" : "fail", ended.summary);
  return ended;
}

const UNRECORDED: Conclusion = {
  outcome: "recovery-required",
  summary: "The tick could not go on, and nothing could be filed; run `pawl doctor`.",
  refs: [],
  evidence: [],
  pulse: "failed",
};

async function endDeadTick(station: Station, { tick }: OpenTick): Promise<void> {
  const loop = currentLoop(station);
  const { shift, degradations } = beginShift(station, tick, station.readRunbook(loop));
  await station.clearAfter(tick);
  await reviewItems(shift);
  const conclusion = await escalate(shift, explainCutShort("died", station.folderOf(tick)));
  endTick(station, conclusion, degradations, "dead");
  if (loop.ping) await station.ping(loop.ping, "fail", conclusion.summary);
}

function beginShift(
  station: Station,
  tick: number,
  runbook: Runbook,
): { shift: Shift; degradations: string[] } {
  const degradations = [...station.degradations];
  function degrade(what: string): void {
    if (!degradations.includes(what)) degradations.push(what);
  }
  return { shift: { station, tick, runbook, degrade }, degradations };
}
