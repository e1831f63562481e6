import { Cron } from "croner";
import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/core/duration.ts";
import { listGates } from "../../src/gates/gate-store.ts";
import { verifyJournal } from "../../src/journal/verify-journal.ts";
import type { LoopSpec } from "../../src/loops/loop.ts";
import { OUTCOMES } from "../../src/loops/outcome.ts";
import { listCalls, listMisses, listTicks } from "../../src/loops/store/loop-queries.ts";
import { runTick } from "../../src/loops/tick/run-tick.ts";
import { DEFAULT_ADAPTIVE } from "../../src/schedules/adaptive.ts";
import type { Schedule } from "../../src/schedules/schedule.ts";
import { createDice } from "../simulation/world/dice.ts";
import { broken, found, NOTHING, PROVED, Rig } from "./rig.ts";

type Dice = ReturnType<typeof createDice>;

const every = (hours: number): Schedule => ({ kind: "interval", everyMs: hours * HOUR });

const FLEET: Record<string, Pick<LoopSpec, "schedule"> & Partial<LoopSpec>> = {
  skipping: { schedule: every(8) },
  waiting: { schedule: every(9), overlap: "wait" },
  punctual: { schedule: every(12), catchUp: "none" },
  quiet: { schedule: every(24) },
  // In these 90 days Berlin skips 02:30 once, and Sydney has it twice.
  berlin: { schedule: { kind: "cron", pattern: "30 2 * * *", zone: "Europe/Berlin" } },
  sydney: { schedule: { kind: "cron", pattern: "30 2 * * *", zone: "Australia/Sydney" }, catchUp: "none" },
  adaptive: {
    schedule: { kind: "adaptive", ...DEFAULT_ADAPTIVE, minMs: 8 * HOUR, startMs: 12 * HOUR, maxMs: DAY },
  },
};

const SEEDS = Array.from({ length: Number(process.env.PAWL_FLEET_SEEDS ?? 1) }, (_, index) => index + 1);

/** Drives the fleet as the scheduler does, with all that can befall a machine. */
async function live(rig: Rig, dice: Dice, until: number) {
  const seen = { deaths: 0, setbacks: 0, mostTicksAtOnce: 0 };
  let stepsLeft = Number.POSITIVE_INFINITY;
  rig.step = () => {
    if (stepsLeft-- <= 0) throw new Error("The runner is dead.");
  };
  rig.body = async ({ loop }) => {
    rig.time += dice.chance(0.02) ? 20 * HOUR : MINUTE;
    if (loop === "quiet") return NOTHING;
    const candidates = found({ title: `Problem ${dice.below(6)}` }, { title: "The usual" });
    const asked = { kind: "asked", question: "Which?" } as const;
    return dice.pick([
      NOTHING,
      NOTHING,
      NOTHING,
      PROVED,
      candidates,
      candidates,
      broken(),
      broken("key"),
      asked,
    ]);
  };

  while (rig.time < until) {
    const calls = listCalls(rig.journal, rig.time);
    for (const { name } of calls.filter(({ dueAt }) => dueAt <= rig.time)) {
      const before = rig.loop(name).ticks;
      stepsLeft = dice.chance(0.12) ? dice.below(8) : Number.POSITIVE_INFINITY;
      await runTick(rig.station(name), false).catch(() => {});
      seen.deaths += Number(stepsLeft < 0);
      seen.mostTicksAtOnce = Math.max(seen.mostTicksAtOnce, rig.loop(name).ticks - before);
    }
    stepsLeft = Number.POSITIVE_INFINITY;
    rig.time = Math.max(rig.time, Math.min(...listCalls(rig.journal, rig.time).map(({ dueAt }) => dueAt)));
    if (dice.chance(0.015)) rig.time += dice.below(72) * HOUR;
    if (dice.chance(0.02)) {
      rig.time -= dice.pick([30_000, 40 * MINUTE, 5 * HOUR]);
      seen.setbacks += 1;
    }
    if (dice.chance(rig.isTrackerDown ? 0.15 : 0.02)) rig.isTrackerDown = !rig.isTrackerDown;
    if (dice.chance(0.2)) await attend(rig, dice);
  }
  return seen;
}

/** The operator answers gates, closes escalations and declines candidates. */
async function attend(rig: Rig, dice: Dice) {
  for (const { id, kind } of listGates(rig.journal, { all: false }))
    rig.answer({ refs: [{ kind: "gate", id }] }, kind === "loop-recovery" ? "retry" : "That one");
  for (const { id, marker } of await rig.tracker.list())
    if (dice.chance(0.5))
      await rig.tracker.close(id, marker?.includes("escalation") ? "completed" : "not-planned");
}

/** Worked out here, without the code under test. */
function slotAfter(schedule: Schedule, time: number) {
  if (schedule.kind === "interval") return time + schedule.everyMs;
  if (schedule.kind === "adaptive") throw new Error("An adaptive schedule has no fixed slots.");
  return new Cron(schedule.pattern, { timezone: schedule.zone }).nextRun(new Date(time))?.getTime() ?? 0;
}

/** Follows the journal's story, and demands that each tick and miss takes up exactly where the last left off. */
function auditSlots(rig: Rig, name: string, schedule: Schedule) {
  type Story = {
    type: string;
    slot?: number;
    dueAt?: number;
    miss?: { first: number; last: number; count: number };
  };
  let owed = 0;
  let latest = 0;
  let accounted = 0;
  const take = (slot: number) => {
    if (schedule.kind !== "adaptive") {
      expect(slot, `${name} at ${new Date(slot).toISOString()}`).toBe(owed);
      owed = slotAfter(schedule, slot);
    }
    accounted += 1;
  };
  const story = rig.journal.read<Story>(`loop:${name}`).filter(({ event }) => event.type !== "loop.bounded");
  for (const [index, { event, at }] of story.entries()) {
    const { miss, dueAt } = event;
    // A tick's start follows the event that moves the schedule past its slot.
    const slot = story[index + 1]?.event.slot;
    if (slot !== undefined) take(slot);
    if (miss !== undefined) take(miss.first);
    for (let left = (miss?.count ?? 0) - 1; miss && left > 0; left--) take(left === 1 ? miss.last : owed);
    // A schedule may start afresh only at its beginning, or when the clock went back with nothing overdue.
    if (dueAt !== undefined && dueAt !== owed && schedule.kind !== "adaptive") {
      expect(owed === 0 || (at < latest && at < owed), `${name} was planned afresh`).toBe(true);
      owed = slotAfter(schedule, at);
    }
    latest = Math.max(latest, at);
  }
  return { accounted, owed };
}

test.each(SEEDS)(
  "over 90 days, every slot has one outcome or one miss, and no ticket is doubled (%i)",
  async (seed) => {
    const rig = new Rig();
    rig.time = Date.parse("2027-02-01T00:00Z");
    const end = rig.time + 90 * DAY;
    for (const [name, spec] of Object.entries(FLEET)) await rig.add(spec, "", name).run(NOTHING, name);
    const seen = await live(rig, createDice(seed), end);

    rig.body = async () => NOTHING;
    const outcomes = new Set<string>();
    const reasons = new Set<string>();
    for (const [name, { schedule }] of Object.entries(FLEET)) {
      await runTick(rig.station(name), false);
      const ticks = listTicks(rig.journal, name, -1);
      const misses = listMisses(rig.journal, name, -1);
      const { accounted, owed } = auditSlots(rig, name, schedule);
      // The others were manual, or followed an answer.
      const served = ticks.filter(({ slot }) => slot !== undefined);
      expect(served.length + misses.reduce((sum, { count }) => sum + count, 0)).toBe(accounted);
      expect([ticks.length, accounted > 50]).toEqual([rig.loop(name).ticks, true]);
      expect(schedule.kind === "adaptive" ? rig.loop(name).dueAt : owed).toBeGreaterThan(rig.time);
      for (const { outcome } of ticks) outcomes.add(outcome);
      for (const { reason } of misses) reasons.add(reason);
    }

    const byMarker = new Map<unknown, { id: string }>();
    const closed = new Set<string>();
    for (const { type, data } of rig.journal.rows()) {
      const { id, source, reason } = JSON.parse(data);
      if (type === "item.closed" && reason === "completed") closed.add(id);
      if (type !== "item.filed") continue;
      const earlier = byMarker.get(source);
      expect(earlier === undefined || closed.has(earlier.id), `#${id} repeats #${earlier?.id}`).toBe(true);
      byMarker.set(source, { id });
    }
    const gates = listGates(rig.journal, { all: false }).map(({ key }) => key);
    expect(new Set(gates).size).toBe(gates.length);
    expect(verifyJournal(rig.journal).problems).toEqual([]);

    // A runner may die between filing the proposal and its outcome, so the proposal is what is counted.
    expect(await rig.tracker.findByMarker("pawl:loop:quiet:retirement")).toHaveLength(1);
    outcomes.delete("policy-obsolete");

    // The run met all that it is meant to survive.
    expect([outcomes.size, [...reasons].sort()]).toEqual([OUTCOMES.length - 1, ["late", "overlap"]]);
    expect([seen.deaths > 10, seen.setbacks > 0, seen.mostTicksAtOnce]).toEqual([true, true, 1]);
  },
);
