import type { Command } from "commander";
import { execute, folderOf } from "../execute.ts";
import { EXIT, exitCodeOfRun, exitCodeOfTick } from "../exit-codes.ts";
import { RUN_OF_TASK } from "./account-commands.ts";
import { example } from "./shared-flags.ts";

export function addSteerCommands(program: Command): void {
  const retry = program
    .command("retry [run]")
    .description("start a run again with the flags that it had, or give a failed task another try")
    .option("--task <id>", "a quarantined or canceled task; those that were skipped for it come too")
    .option("--message <text>", "what is to be different for that task");
  example(retry, 'pawl retry --task 3 --message "Use the existing parser"').action(async (run?: string) => {
    const operations = await import("../../operations/runs/steer.ts");
    const { renderRun } = await import("../render/render-run.ts");
    const { watchProgress } = await import("../progress.ts");
    const progress = await watchProgress(folderOf(retry));
    await execute(retry, {
      operation: operations.retry,
      input: { run },
      render: ({ summary, ended }) => (ended ? renderRun(ended) : summary),
      exitCode({ ended, tick }) {
        if (ended !== undefined) return exitCodeOfRun(ended);
        return tick === undefined ? EXIT.done : exitCodeOfTick(tick);
      },
      host: progress.host,
    }).finally(progress.stop);
  });

  const amend = program
    .command("amend <task> <message>")
    .description("add to the contract of a task that has not landed; it keeps its work")
    .option(...RUN_OF_TASK);
  example(amend, 'pawl amend 3 "Keep the old URLs working"').action(async (task: string, message: string) => {
    const operations = await import("../../operations/runs/steer.ts");
    await execute(amend, {
      operation: operations.amend,
      input: { task, message },
      render: ({ summary }) => summary,
    });
  });
}
