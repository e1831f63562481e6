import * as z from "zod";
import { sightLoop } from "../../app/loops/survey-loops.ts";
import type { Session } from "../../app/session.ts";
import { type Loop, MISS_REASONS } from "../../loops/loop.ts";
import { readRunbook } from "../../loops/runbook/read-runbook.ts";
import { scaffoldRunbook } from "../../loops/runbook/scaffold-runbook.ts";
import { spellValues } from "../../loops/runbook/values.ts";
import {
  findLoop,
  findRegisteredLoop,
  listLoops,
  listMisses,
  listTicks,
} from "../../loops/store/loop-queries.ts";
import { defineOperation } from "../operation.ts";
import {
  fleetView,
  type LoopTickView,
  loopHistoryView,
  type RunbookView,
  runbookView,
} from "../views/loop-view.ts";
import { loopChoice, loopName } from "./loop-options.ts";
import { viewFleet, viewTick, viewUnrecorded } from "./view-loops.ts";

export const loopStatus = defineOperation({
  name: "loop.status",
  summary: "The fleet's verdict, and each loop's health, last outcomes and remedy",
  authority: "anyone",
  readOnly: true,
  input: z.object({ name: loopName.optional() }),
  output: fleetView,
  run({ name }, session) {
    const { journal } = session;
    return viewFleet(session, name === undefined ? listLoops(journal) : [findRegisteredLoop(journal, name)]);
  },
});

export const loopHistory = defineOperation({
  name: "loop.history",
  summary: "A loop's outcomes and missed slots, newest first",
  authority: "anyone",
  readOnly: true,
  input: loopChoice.extend({ limit: z.coerce.number().int().min(1).max(100_000).default(50) }),
  output: loopHistoryView,
  run({ name: given, limit }, session) {
    const { journal } = session;
    const { loop, hasRunner } = sightLoop(session, findLoop(journal, given));
    const ticks = listTicks(journal, loop.name, limit).map((tick) => viewTick(loop.name, tick));
    // The next runner may have recorded the dead tick since it was seen.
    const isUnrecorded = !hasRunner && (ticks[0]?.tick ?? 0) < loop.ticks;
    return {
      loop: loop.name,
      ticks: [...(isUnrecorded ? viewDeadTick(loop) : []), ...ticks].slice(0, limit),
      misses: listMisses(journal, loop.name, limit).map((miss) => ({
        ...miss,
        reason: MISS_REASONS[miss.reason],
      })),
    };
  },
});

/** Reading writes nothing, so this is the outcome that the next runner will record. */
function viewDeadTick({ name, open }: Loop): LoopTickView[] {
  if (open === undefined) return [];
  const { tick, slot, startedAt } = open;
  const summary = "Its runner died before the tick finished; the next runner files the escalation.";
  return [
    viewUnrecorded(name, {
      tick,
      slot,
      startedAt,
      endedAt: startedAt,
      outcome: "recovery-required",
      summary,
    }),
  ];
}

export const loopRunbook = defineOperation({
  name: "loop.runbook",
  summary: "A loop's runbook: the values that are enforced, its sections and its problems",
  authority: "anyone",
  readOnly: true,
  input: loopChoice,
  output: runbookView,
  run: ({ name }, session) => viewRunbook(session, findLoop(session.journal, name)),
});

export const loopScaffold = defineOperation({
  name: "loop.scaffold",
  summary: "Add what a loop's runbook lacks, keeping the operator's words",
  authority: "operator",
  input: loopChoice,
  output: runbookView,
  run({ name }, session) {
    const loop = findLoop(session.journal, name);
    scaffoldRunbook(session.place.root, loop, Date.now());
    return viewRunbook(session, loop);
  },
});

function viewRunbook({ place }: Session, loop: Loop): RunbookView {
  const { file, state, values, sections, problems } = readRunbook(place.root, loop, Date.now());
  return {
    loop: loop.name,
    file,
    exists: state !== "missing",
    values: state === "unusable" ? {} : spellValues(values),
    sections: sections.map(({ title, text }) => ({ title, text })),
    problems: problems.map(({ line, message, fix }) => ({ line, message, fix })),
  };
}
