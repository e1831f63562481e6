import fc from "fast-check";
import { expect, test } from "vitest";
import { scenario } from "./scenario.ts";
import { simulate } from "./simulate.ts";

// SEEDS=10000 plays that many scenarios, and prints what they reached. SEED chooses other ones.
const { SEEDS, SEED = "1" } = process.env;
const QUICK_SEEDS = 500;
const NO_TIME_LIMIT = 0;

const MUST_REACH = {
  repair: ["resume", "revise", "resolve-conflict", "redo-task"],
  outcome: ["success", "failed", "held", "waiting", "canceled", "interrupted", "crashed"],
  task: ["quarantined", "skipped", "canceled", "superseded"],
  placed: ["landed", "integrated", "queued", "undone", "lost"],
  answer: ["retry", "reply", "continue", "done", "skip", "stop", "approve", "request-changes", "reject"],
  amended: ["pending", "running", "verifying", "queued", "waiting", "integrated", "too late"],
  superseded: ["running", "verifying"],
  event: ["batch.refused", "advance.blocked", "target.moved", "provider.parked", "budget.raised"],
  agent: ["claude", "codex", "cursor", "adopted"],
  failure: [
    ...["agent-idle", "agent-timeout", "agent-crash", "conflict", "regression"],
    ...["check-failed", "check-timeout", "hook-failed", "no-change", "weakened-check"],
    ...["review-refused", "guard-refused", "rate-limited", "provider-unavailable", "auth", "permission"],
    ...["budget", "needs-input", "setup-failed", "check-unrunnable", "review-unavailable", "branch-diverged"],
  ],
  crash: [
    ...["attempt, before the agent", "attempt, while the agent runs", "attempt, after the snapshot"],
    ...["judge, while checks run", "judge, after the judgement"],
    ...[
      "integrate, after stacking",
      "integrate, while checks run",
      "integrate, after the run's branch moved",
    ],
    ...["advance, before the intent", "advance, after the intent", "advance, after the target moved"],
    ...["sync, while checks run", "check-final, while checks run"],
  ],
};

test("the laws hold, through every repair, outcome and crash point", { timeout: NO_TIME_LIMIT }, () => {
  const counts = new Map<string, number>();
  const reach = (what: string) => counts.set(what, (counts.get(what) ?? 0) + 1);
  const property = fc.property(scenario, (each) => simulate(each, reach));
  fc.assert(property, { seed: Number(SEED), numRuns: Number(SEEDS ?? QUICK_SEEDS) });

  if (SEEDS !== undefined) {
    const lines = [...counts.keys()]
      .sort()
      .map((what) => `${String(counts.get(what)).padStart(8)}  ${what}\n`);
    process.stdout.write(lines.join(""));
  }
  const wanted = Object.entries(MUST_REACH).flatMap(([group, names]) =>
    names.map((name) => `${group}: ${name}`),
  );
  expect(wanted.filter((what) => !counts.has(what))).toEqual([]);
});
