import { expect, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "../../src/core/duration.ts";
import { settleAuthority } from "../../src/windows/authority-settings.ts";
import { decideLiveness } from "../../src/windows/liveness/decide-liveness.ts";
import { isFinal, type LivenessEvent } from "../../src/windows/liveness/liveness-record.ts";
import type { RunObservation, Standing } from "../../src/windows/liveness/observation.ts";
import { reduceLiveness } from "../../src/windows/liveness/reduce-liveness.ts";

const DEAD = { posture: { is: "dead", detail: "The runner died." } } as const;
const BINDING = { window: "w", topic: "w", run: "r", lifecycleRun: "l", executor: "runner:r" };

type Seen = Partial<RunObservation> & { standing?: Partial<Standing>; obstacle?: string };

/** A window under the default limits, sampled twice a minute by a clock that only the test moves. */
function watch(lengthMs = 12 * HOUR) {
  const limits = settleAuthority().liveness;
  const self = {
    now: 0,
    record: reduceLiveness(
      undefined,
      { type: "liveness.registered", binding: BINDING, machine: "m", limits },
      0,
    ),
    apply(event: LivenessEvent) {
      self.record = reduceLiveness(self.record, event, self.now);
    },
    tick({ standing, obstacle, ...run }: Seen = {}) {
      const { sample, recovery, replenishes } = decideLiveness(
        self.record,
        {
          standing: { is: "admitted", detail: "", startedAt: 0, ceilingAt: lengthMs, ...standing },
          run: {
            posture: { is: "running", pid: 1 },
            attempt: 1,
            nextTask: "2",
            heartbeatAt: self.now,
            ...run,
          },
          obstacle,
        },
        self.now,
      );
      self.apply({
        type: "liveness.sampled",
        sample: { ...sample, number: self.record.counts.samples + 1, hash: "" },
      });
      if (recovery) self.apply({ type: "liveness.recovering", recovery });
      if (replenishes) self.apply({ type: "liveness.replenished" });
      self.now += 30 * SECOND;
      return sample.state;
    },
    /** The states that it passes through, up to a final one. */
    pass(durationMs: number, seen: Seen = {}) {
      const states: string[] = [];
      for (const end = self.now + durationMs; self.now < end; ) {
        const state = self.tick(seen);
        if (state !== states.at(-1)) states.push(state);
        if (isFinal(state)) break;
      }
      return states;
    },
  };
  return self;
}

test.for<[string, Seen, string[]]>([
  ["waits on a check", { waitsFor: "a check" }, ["active", "closed"]],
  ["has left to wait for a gate", { posture: { is: "gated" }, heartbeatAt: 0 }, ["resting", "closed"]],
  ["has finished early", { posture: { is: "succeeded" }, heartbeatAt: 0 }, ["resting", "closed"]],
  ["has stopped beating", { heartbeatAt: 0 }, ["active", "at-risk", "failed"]],
  ["beats in the future", { heartbeatAt: 99 * HOUR }, ["at-risk", "failed"]],
  ["beats and does nothing", {}, ["active", "at-risk", "failed"]],
  ["can tell nobody", { waitsFor: "a check", obstacle: "Down." }, ["at-risk", "failed"]],
  ["was rolled back", { ...DEAD, standing: { is: "suspended" } }, ["at-risk", "failed"]],
  ["goes on unadmitted", { waitsFor: "a check", standing: { is: "doubted" } }, ["at-risk", "failed"]],
  ["is never admitted", { posture: { is: "absent" }, standing: { is: "waiting" } }, ["preparing", "failed"]],
  ["was canceled", { posture: { is: "ended", outcome: "canceled", summary: "" } }, ["at-risk", "failed"]],
])("a run that %s", ([, seen, states]) => {
  const window = watch();

  expect(window.pass(13 * HOUR, seen)).toEqual(states);
  expect(window.record.counts).toMatchObject({ recoveries: 0, falseActive: 0 });
});

test("an attempt that follows progress has its whole time, and one that follows none does not", () => {
  const window = watch();

  expect(window.pass(HOUR, { attemptAt: 0 })).toEqual(["active"]);
  expect(window.pass(29 * MINUTE, { attemptAt: HOUR })).toEqual(["active"]);
  expect(window.pass(5 * MINUTE, { attemptAt: HOUR })).toEqual(["active", "at-risk"]);

  window.apply({
    type: "liveness.receipted",
    receipt: { sequence: 1, task: "1", kind: "file", artifact: "a", digest: "d", at: 0 },
  });
  expect(window.pass(HOUR, { attemptAt: window.now })).toEqual(["active"]);
});

test("there is one recovery, and half an hour of health gives it back", () => {
  const window = watch();
  window.tick();
  expect(window.tick(DEAD)).toBe("at-risk");
  expect(window.record.recovery).toMatchObject({ kind: "restart", task: "2", state: "intended" });

  expect(window.pass(31 * MINUTE, { attempt: 2, waitsFor: "a check" })).toEqual(["active"]);
  expect(window.record.recovery?.state).toBe("recovered");
  expect(window.tick({ ...DEAD, attempt: 2 })).toBe("at-risk");

  window.pass(29 * MINUTE, { attempt: 3, waitsFor: "a check" });
  expect(window.tick({ ...DEAD, attempt: 3 })).toBe("stalled");
  expect(window.record.counts.recoveries).toBe(2);
});

test("a recovery that brings no runner fails after its limit", () => {
  const window = watch();

  expect(window.pass(15 * MINUTE, DEAD)).toEqual(["at-risk"]);
  expect(window.pass(MINUTE, DEAD)).toEqual(["at-risk", "failed"]);
  expect(window.record.counts.recoveries).toBe(1);
});

test("a night with the machine off is not held against a recovery", () => {
  const window = watch();
  window.tick(DEAD);
  window.now += 8 * HOUR;

  expect(window.pass(10 * MINUTE, DEAD)).toEqual(["at-risk"]);
  expect(window.tick({ attempt: 2 })).toBe("active");
});

test.for<[string, Seen]>([
  ["waited for admission", { posture: { is: "absent" }, standing: { is: "waiting" } }],
  ["was canceled", { posture: { is: "ended", outcome: "canceled", summary: "" } }],
])("a run that %s for hours gets its whole time once it starts", ([, seen]) => {
  const window = watch();
  window.pass(2 * HOUR, seen);

  expect(window.pass(HOUR, { startedAt: window.now, attemptAt: window.now })).toEqual(["active"]);
});

test("so does an attempt that begins when the machine wakes", () => {
  const window = watch();
  window.tick({ attemptAt: 0 });
  window.now += 8 * HOUR;

  expect(window.pass(HOUR, { attemptAt: window.now })).toEqual(["active"]);
});

test.for<[string, Seen]>([
  ["was stopped", { posture: { is: "ended", outcome: "interrupted", summary: "" } }],
  ["hung", { heartbeatAt: 0 }],
])("a run that %s while nothing watched did not end well", ([, seen]) => {
  const window = watch();
  window.tick();
  window.now = 13 * HOUR;

  expect(window.tick(seen)).toBe("failed");
});

test("a run that nothing starts is started, after a moment's grace", () => {
  const window = watch();

  expect(window.pass(3 * MINUTE, { posture: { is: "absent" }, attempt: 0 })).toEqual([
    "preparing",
    "at-risk",
  ]);
  expect(window.record.recovery?.kind).toBe("restart");
});

test("going on after a gate's answer spends no recovery", () => {
  const window = watch();

  expect(window.pass(MINUTE, { posture: { is: "answered" } })).toEqual(["resting"]);
  expect(window.pass(2 * MINUTE, { posture: { is: "answered" } })).toEqual(["resting", "at-risk"]);
  expect(window.record).toMatchObject({ recovery: { kind: "resume" }, isRecoverySpent: false });
});

test("a window's length has no cap", () => {
  const window = watch(72 * HOUR);
  window.tick();

  expect(window.pass(80 * HOUR, { waitsFor: "a check" })).toEqual(["active", "closed"]);
  expect(window.record.counts.samples).toBe(72 * 120 + 1);
});
