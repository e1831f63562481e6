import type { Command } from "commander";
import { execute, folderOf } from "../execute.ts";
import { exitCodeOfRun } from "../exit-codes.ts";
import {
  collect,
  example,
  NO_WAIT,
  withAgentFlags,
  withCheckFlags,
  withLinkFlags,
  withNotifyFlags,
  withSelectionFlags,
} from "./shared-flags.ts";

export function addRunCommands(program: Command): void {
  const run = program
    .command("run <plan>")
    .description("run a plan's tasks, verify each, and land the commits");
  withSelectionFlags(run)
    .option("--jobs <number>", "how many agents work at once (default: 4)")
    .option("--dry-run", "show what would run, and run nothing")
    .option("--tick", "mark the landed tasks as done in the plan");
  withCheckFlags(run)
    .option("--check-timeout <duration>", "stop a check, a setup or a hook after this long (default: 20m)")
    .option("--copy <path>", "an ignored file that workspaces need, such as .env; repeatable", collect)
    .option("--hold", "leave the work on the run's own branch")
    .option(...NO_WAIT);
  withAgentFlags(run)
    .option(
      "--fallback <name>",
      "an agent that takes over at a limit or redoes a failing task; repeatable",
      collect,
    )
    .option("--review <when>", "auto, always or never (default: auto)")
    .option("--reviewer <name>", "the agent that reviews (default: the one that works)")
    .option("--reviewer-command <command>", "your own reviewer, run like --agent-command")
    .option("--budget <usd>", "stop spending when the run has cost this much")
    .option("--task-budget <usd>", "the same for each task")
    .option("--day-budget <usd>", "the same for all of today's runs in this repository");
  withLinkFlags(run).option(
    "--label <label>",
    "use only workers with this label, unless a task names its own",
  );
  withNotifyFlags(run)
    .optionsGroup("Windows:")
    .option("--charter <file>", "hold the run to this charter's duties, in a window that ends with the plan")
    .option("--tenets <file>", "standing duties to compile with the charter; repeatable", collect)
    .option("--stay", "keep the window open for its whole period");
  example(run, 'pawl run plan.md --check "npm test" --jobs 2').action(
    async (plan: string, { dryRun, charter }) => {
      if (dryRun) return rehearse(run, plan);
      if (charter === undefined) return start(run, plan);
      return (await import("./ledger-commands.ts")).runUnderCharter(run, plan);
    },
  );

  const cancel = program
    .command("cancel [run]")
    .description("stop a run or one of its tasks, keeping the work on refs")
    .option("--task <id>", "cancel only this task, and skip those that need it");
  example(cancel, "pawl cancel --task 3").action(async (name?: string) => {
    const [operation, { renderRun }] = await Promise.all([
      import("../../operations/runs/cancel.ts"),
      import("../render/render-run.ts"),
    ]);
    await execute(cancel, { operation: operation.cancel, input: { run: name }, render: renderRun });
  });
}

async function start(command: Command, plan: string): Promise<void> {
  const { startRun } = await import("../../operations/runs/start-run.ts");
  const { renderRun } = await import("../render/render-run.ts");
  const { watchProgress } = await import("../progress.ts");
  const { deferOptimizer } = await import("../../process/defer-optimizer.ts");
  const progress = await watchProgress(folderOf(command));
  const resumeOptimizer = deferOptimizer();
  await execute(command, {
    operation: startRun,
    input: { plan },
    render: renderRun,
    exitCode: exitCodeOfRun,
    host: progress.host,
  }).finally(progress.stop);
  resumeOptimizer();
}

async function rehearse(command: Command, plan: string): Promise<void> {
  const { rehearseRun } = await import("../../operations/runs/check-plan.ts");
  const { renderPlan } = await import("../render/render-plan.ts");
  // Preflight has printed the warnings.
  await execute(command, {
    operation: rehearseRun,
    input: { plan },
    render: (view) => renderPlan({ ...view, warnings: [] }),
  });
}
