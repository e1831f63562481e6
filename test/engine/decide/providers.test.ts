import { expect, test } from "vitest";
import { MOST_STRIKES, parkAfter } from "../../../src/engine/decide/providers.ts";
import { Bench } from "./bench.ts";
import { specOf } from "./specs.ts";

const OUTAGE = { kind: "provider-unavailable", message: "Overloaded." } as const;

test.each([
  [0, 5],
  [1, 10],
  [2, 20],
  [20, 900],
])("after %i strikes, the next backs off for %i s", (strikes, seconds) => {
  const parked = parkAfter(OUTAGE, { parkedUntil: 0, strikes }, 0);
  expect(parked).toEqual({ parkedUntil: seconds * 1000, strikes: strikes + 1 });
});

test("attempts that meet the same outage are one strike", () => {
  expect(parkAfter(OUTAGE, { parkedUntil: 5000, strikes: 1 }, 10).strikes).toBe(1);
});

test("a run waits for the time that the provider names, and a served attempt clears the strikes", () => {
  const bench = new Bench([specOf("1")]);
  const resetsAt = bench.now + 3_600_000;
  bench.fail("1", "rate-limited", { resetsAt });
  bench.now = resetsAt - 1;
  bench.tell();
  expect([bench.task("1").state, bench.state.run.ending]).toEqual(["waiting", undefined]);
  bench.now = resetsAt;
  bench.tell();
  bench.endAttempt("1");
  expect(bench.state.run.providers).toEqual({});
});

test("a provider that never comes back ends in a gate", () => {
  const bench = new Bench([specOf("1")]);
  for (let strike = 0; strike <= MOST_STRIKES; strike++) {
    bench.now += 3_600_000;
    bench.tell();
    bench.fail("1", "provider-unavailable");
  }
  expect([bench.gates, bench.task("1").attempts]).toEqual([["provider:claude"], 0]);
});
