import { vi } from "vitest";
import { openJournal } from "../../src/app/session.ts";
import { HOUR } from "../../src/core/duration.ts";
import { answerGate } from "../../src/gates/answer-gate.ts";
import type { Body, BodyResult } from "../../src/loops/body.ts";
import { judgeHealth, type Sighting } from "../../src/loops/judge-health.ts";
import type { Loop, LoopSpec, Tick } from "../../src/loops/loop.ts";
import { sightMatters } from "../../src/loops/matters/sight-matters.ts";
import { parseRunbook } from "../../src/loops/runbook/read-runbook.ts";
import { register } from "../../src/loops/steer-loop.ts";
import { findLoop } from "../../src/loops/store/loop-queries.ts";
import { type Update, updateLoop } from "../../src/loops/store/update-loop.ts";
import { runTick } from "../../src/loops/tick/run-tick.ts";
import type { Station } from "../../src/loops/tick/station.ts";
import { BuiltInTracker } from "../../src/trackers/built-in/built-in-tracker.ts";
import { TrackerUnreadable } from "../../src/trackers/tracker.ts";

export const NOTHING: BodyResult = { kind: "scanned", scan: { what: "files", seen: 12 } };

export const PROVED: BodyResult = {
  kind: "changed",
  what: "Raised coverage",
  evidence: [{ check: { command: "npm test" }, tree: "a".repeat(40), verdict: "passed", durationMs: 1 }],
};

export const broken = (cause = "disk"): BodyResult => ({
  kind: "broken",
  breakage: {
    cause,
    what: `The ${cause} is gone`,
    attempted: "Looked.",
    fix: "Put it back.",
    evidence: ["log"],
  },
});

export const found = (...candidates: { title: string; evidenceAt?: number }[]): BodyResult => ({
  ...NOTHING,
  candidates,
});

/** The real runner, journal and built-in tracker, with a clock that the test moves and bodies that it scripts. */
export class Rig {
  time = Date.parse("2027-01-04T00:00Z");
  journal = openJournal(":memory:");
  tracker = new BuiltInTracker(this.journal, { name: "pawl", trusted: true }, () => this.time);
  isTrackerDown = false;
  /** By loop. Undefined: the runbook is missing. */
  frontMatter = new Map<string, string | undefined>();
  result = NOTHING;
  body: Body = async () => this.result;
  hasWork = true;
  runs = 0;
  pings: string[] = [];
  /** Called before each write to the journal and each use of the tracker. It throws to play a dead runner. */
  step = () => {};

  add(spec: Partial<LoopSpec> = {}, frontMatter = "", name = "a") {
    const body = { kind: "prompt", prompt: "Tidy" } as const;
    const schedule = { kind: "interval", everyMs: HOUR } as const;
    this.frontMatter.set(name, frontMatter);
    register(
      this.journal,
      name,
      { body, flags: {}, schedule, overlap: "skip", catchUp: "latest", ...spec },
      this.time,
    );
    return this;
  }

  loop(name = "a") {
    return findLoop(this.journal, name);
  }

  steer(decide: (loop: Loop, now: number) => Update[], name = "a") {
    updateLoop(this.journal, name, this.time, (loop) => decide(loop, this.time));
  }

  answer(tick: Pick<Tick, "refs">, words: string) {
    // The journal would stamp the answer with the machine's time.
    const clock = vi.spyOn(Date, "now").mockReturnValue(this.time);
    try {
      answerGate(this.journal, { fingerprint: "operator" }, tick.refs[0]?.id ?? "", words);
    } finally {
      clock.mockRestore();
    }
  }

  health(hasRunner = false) {
    return this.diagnose({ hasRunner }).health;
  }

  diagnose(sighting: Partial<Sighting> = {}) {
    const waiting = sightMatters(this.journal, this.loop());
    return judgeHealth(this.loop(), {
      now: this.time,
      hasRunner: false,
      isSchedulerAlive: false,
      waiting,
      ...sighting,
    });
  }

  items() {
    return this.tracker.list({ state: "all" });
  }

  /** A manual tick. */
  async run(result?: BodyResult, name = "a") {
    this.result = result ?? this.result;
    return (await runTick(this.station(name), true)) as Tick;
  }

  /** Lets time pass, and does what the scheduler would. */
  async after(waitMs: number, result?: BodyResult) {
    this.time += waitMs;
    this.result = result ?? this.result;
    return (await runTick(this.station("a"), false)) as Tick;
  }

  station(name: string): Station {
    const tracker = intercept(this.tracker, () => {
      this.step();
      if (this.isTrackerDown)
        throw new TrackerUnreadable({
          fault: "credentials",
          message: "The token was revoked.",
          fix: "Renew it.",
        });
    });
    return {
      name,
      journal: intercept(this.journal, (method) => method === "append" && this.step()),
      operator: "operator",
      audience: { destinations: [{ channel: "chat" }] },
      degradations: [],
      interrupt: new AbortController().signal,
      now: () => this.time,
      random: () => 0.5,
      lock: async () => ({ release() {} }),
      folderOf: (tick) => `ticks/${tick}`,
      readRunbook: (loop) => {
        const frontMatter = this.frontMatter.get(name);
        return parseRunbook(
          frontMatter === undefined ? undefined : `---\n${frontMatter}\n---\n`,
          loop,
          this.time,
        );
      },
      openTracker: async () => tracker,
      createBody: () => (context) => {
        this.runs += 1;
        return this.body(context);
      },
      probe: async () => this.hasWork,
      clearAfter: async () => {},
      ping: async (_address, signal) => void this.pings.push(signal),
    };
  }
}

function intercept<T extends object>(target: T, before: (method: string | symbol) => void): T {
  return new Proxy(target, {
    get(_, key) {
      const value = Reflect.get(target, key);
      if (typeof value !== "function") return value;
      return (...args: unknown[]) => {
        before(key);
        return value.apply(target, args);
      };
    },
  });
}
