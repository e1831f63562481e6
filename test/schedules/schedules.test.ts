import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HOUR, MINUTE } from "../../src/core/duration.ts";
import { InputError } from "../../src/core/errors.ts";
import { readSchedule, scheduleOptions } from "../../src/operations/loops/loop-options.ts";
import { adaptInterval, addJitter, DEFAULT_ADAPTIVE } from "../../src/schedules/adaptive.ts";
import { readCron } from "../../src/schedules/cron.ts";
import type { Schedule } from "../../src/schedules/schedule.ts";
import { listDueSlots, slotAfter } from "../../src/schedules/slots.ts";

function slots(pattern: string, zone: string, from: string, amount: number) {
  const after = readCron({ pattern, zone });
  let time = Date.parse(from);
  return Array.from({ length: amount }, () => {
    time = after(time) ?? 0;
    return new Date(time).toISOString().slice(5, 16);
  });
}

describe("cron", () => {
  test("a time that spring skips runs once, right after the gap", () => {
    expect(slots("30 2 * * *", "Europe/Berlin", "2027-03-27T00:00Z", 3)).toEqual([
      "03-27T01:30",
      "03-28T01:00",
      "03-29T00:30",
    ]);
  });

  test("a time that autumn repeats runs once, also from a list", () => {
    expect(slots("30 1,13 * * *", "America/New_York", "2027-11-07T00:00Z", 3)).toEqual([
      "11-07T05:30",
      "11-07T18:30",
      "11-08T06:30",
    ]);
  });

  test.each(["2027-03-27T23:30Z", "2027-10-30T23:30Z"])(
    "an hourly pattern keeps its pace from %s",
    (from) => {
      expect(slots("0 * * * *", "Europe/Berlin", from, 4).map((slot) => slot.slice(6))).toEqual([
        "00:00",
        "01:00",
        "02:00",
        "03:00",
      ]);
    },
  );
});

test("the due slots are all the slots up to now, each once", () => {
  const schedules = fc.constantFrom(
    { kind: "interval", everyMs: HOUR } as const,
    { kind: "cron", pattern: "0 * * * *", zone: "Europe/Berlin" } as const,
  );
  const first = Date.parse("2027-10-30T20:00Z");
  const property = fc.property(schedules, fc.integer({ min: 0, max: 12 * HOUR }), (schedule, lateMs) => {
    const count = Math.floor(lateMs / HOUR);
    const latest = first + count * HOUR;
    const earlier = count === 0 ? undefined : { first, last: latest - HOUR, count };
    expect(listDueSlots({ schedule }, first, first + lateMs)).toEqual({
      earlier,
      latest,
      next: latest + HOUR,
    });
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  ["Europe/Berlin", "2027-03-26"],
  ["Europe/Berlin", "2027-10-29"],
  ["America/Nuuk", "2027-03-26"],
  ["America/Santiago", "2027-04-02"],
  ["Australia/Lord_Howe", "2027-10-01"],
])("missed cron slots, counted by the day, are those that come one by one: %s from %s", (zone, date) => {
  for (const pattern of ["*/40 * * * *", "10,50 1-3,23 * * *", "30 2,23 * * SAT,MON", "@hourly"]) {
    const after = readCron({ pattern, zone });
    const now = Date.parse(date) + 110 * HOUR;
    const all = [after(Date.parse(date))];
    while (all.at(-1) <= now) all.push(after(all.at(-1)));
    const [last, latest, next] = all.slice(-3);
    expect(listDueSlots({ schedule: { kind: "cron", pattern, zone } }, all[0], now)).toEqual({
      earlier: { first: all[0], last, count: all.length - 2 },
      latest,
      next,
    });
  }
});

test("a year of missed minutes is counted exactly", () => {
  const schedule = { kind: "cron", pattern: "* * * * *", zone: "Europe/Berlin" } as const;
  const { earlier } = listDueSlots({ schedule }, Date.parse("2027-01-01"), Date.parse("2028-01-01"));
  expect(earlier?.count).toBe(365 * 24 * 60);
});

describe("the adaptive rule", () => {
  test.each([
    ["backlog", 10, 0, 5],
    ["worked", 10, 0, 10],
    ["empty", 10, 0, 20],
    ["failed", 10, 0, 20],
    ["gated", 10, 0, 30],
    ["busy", 2, 0, 10],
    ["backlog", 1, 0, 1],
    ["gated", 200, 0, 240],
    ["backlog", 10, 40, 50],
  ] as const)("%s after %im, in a tick of %im, gives %im", (pulse, before, took, after) => {
    const tick = { pulse, durationMs: took * MINUTE };
    expect(adaptInterval(DEFAULT_ADAPTIVE, before * MINUTE, tick)).toBe(after * MINUTE);
  });

  test("jitter goes either way, and never below the least wait", () => {
    const bounds = { ...DEFAULT_ADAPTIVE, jitterMs: MINUTE };
    const waits = [
      addJitter(bounds, 5 * MINUTE, 0),
      addJitter(bounds, 5 * MINUTE, 1),
      addJitter(bounds, MINUTE, 0),
    ];
    expect(waits).toEqual([4 * MINUTE, 6 * MINUTE, MINUTE]);
  });
});

test.each([
  [{}, "There is no schedule"],
  [{ every: "1h", cron: "* * * * *" }, "no other schedule"],
  [{ every: "1h", zone: "UTC" }, "--zone belongs"],
  [{ every: "1h", max: "2h" }, "belong with --adaptive"],
  [{ adaptive: true, min: "2h", max: "1h" }, "contradict"],
  [{ cron: "0 6 * * *", zone: "Mars/Olympus" }, "not a time zone"],
  [{ cron: "61 * * * *" }, "not a usable cron pattern"],
  [{ cron: "* * * * * *" }, "not a usable cron pattern"],
  [{ cron: "0 0 30 2 *" }, "no date matches"],
  [{ cron: "2030-01-01T00:00" }, "a time, not a pattern"],
  [{ every: "400d" }, "out of range"],
])("%j is refused", (options, cause) => {
  expect(() => readSchedule(scheduleOptions.parse(options), Date.now())).toThrow(cause);
});

test("any cron pattern is refused as bad input, or has a slot to come", () => {
  const now = Date.parse("2027-01-01T00:00Z");
  const field = fc.constantFrom(
    "*",
    "*",
    "*",
    "1",
    "2",
    "31",
    "*/7",
    "*/0",
    "1-5",
    "5-1",
    "1,",
    "L",
    "MON",
    "?",
    "３",
  );
  const property = fc.property(fc.array(field, { minLength: 5, maxLength: 5 }), (fields) => {
    let schedule: Schedule;
    try {
      schedule = readSchedule(scheduleOptions.parse({ cron: fields.join(" "), zone: "UTC" }), now);
    } catch (error) {
      return error instanceof InputError;
    }
    return (slotAfter({ schedule }, now) ?? now) > now;
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
