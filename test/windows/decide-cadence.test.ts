import { expect, test } from "vitest";
import { HOUR, MINUTE } from "../../src/core/duration.ts";
import { settleAuthority } from "../../src/windows/authority-settings.ts";
import { type CadenceEvent, reduceCadence } from "../../src/windows/cadence/cadence-record.ts";
import { currentInterval, decideInterval, findDueReport } from "../../src/windows/cadence/decide-cadence.ts";
import type { WorkReceipt } from "../../src/windows/liveness/liveness-record.ts";

const START = reduceCadence("w", undefined, {
  type: "cadence.started",
  startedAt: 0,
  limits: settleAuthority().cadence,
});

/** What a pass each minute records, with receipts at these minutes. */
function play(minutes: number, receipts: number[], seen = { isObserved: true, isExcused: false }) {
  let cadence = START;
  const told: string[] = [];
  const nameOf = (event: CadenceEvent) =>
    event.type === "cadence.settled" ? event.interval.outcome : "prompt";
  for (let minute = 0; minute <= minutes; minute++) {
    const { from } = currentInterval(cadence);
    const at = receipts
      .filter((each) => each <= minute)
      .map((each) => each * MINUTE)
      .find((each) => each > from);
    const receipt = at === undefined ? undefined : ({ at, sequence: 1 } as WorkReceipt);
    const event = decideInterval(cadence, { ...seen, receipt }, minute * MINUTE);
    if (event === undefined) continue;
    cadence = reduceCadence("w", cadence, event);
    told.push(`${minute} ${nameOf(event)}`);
  }
  return { told, state: cadence.state };
}

test("an interval with no receipt gets two prompts, and its miss fails the cadence for good", () => {
  expect(play(61, [40])).toEqual({
    told: ["25 prompt", "30 prompt", "36 missed", "60 received"],
    state: "failed",
  });
});

test("a receipt within the grace counts, for one interval", () => {
  expect(play(56, [33])).toEqual({
    told: ["25 prompt", "30 prompt", "33 received", "55 prompt"],
    state: "running",
  });
});

test("a wait, or a time when nothing ticked, is recorded as that and fails nothing", () => {
  expect(play(40, [], { isObserved: true, isExcused: true })).toEqual({
    told: ["30 excused"],
    state: "running",
  });
  expect(play(40, [], { isObserved: false, isExcused: false })).toMatchObject({
    told: expect.arrayContaining(["36 unobserved"]),
    state: "running",
  });
});

test("after a gap only the latest report is due", () => {
  expect(findDueReport(START, 3 * HOUR - 1)).toBeUndefined();
  expect(findDueReport(START, 10 * HOUR)).toEqual({ dueAt: 9 * HOUR, skipped: 2 });
});
