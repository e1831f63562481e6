import { runOptions } from "../../app/options.ts";
import type { Cleared } from "../../app/preflight/preflight.ts";
import { runPlan } from "../../app/runs/run-plan.ts";
import { count } from "../../core/text.ts";
import { findRun } from "../../engine/store/run-queries.ts";
import { defineOperation } from "../operation.ts";
import { type RunView, runView, viewRun } from "../views/run-view.ts";

export const startRun = defineOperation({
  name: "run",
  summary: "Run a plan to its end, or follow the process that already does.",
  authority: "caller",
  lasting: "run",
  input: runOptions,
  output: runView,
  async run(options, session, host) {
    const cleared = await runPlan(session, options, host);
    return cleared.opened.tasks.length === 0
      ? nothingToRun(cleared)
      : viewRun(session, findRun(session.journal, cleared.run));
  },
});

function nothingToRun({ run, source, target, opened }: Cleared): RunView {
  const reasons = [...new Set(opened.passedOver.map(({ reason }) => reason))].join(" or ");
  const summary = `Nothing to run: each of the plan's ${count(opened.passedOver.length, "task")} is ${reasons}.`;
  const spend = { costUsd: null, unpriced: 0, inputTokens: null, outputTokens: null };
  return { id: run, plan: source, target, attempt: 0, outcome: "success", summary, ...spend, tasks: [] };
}
