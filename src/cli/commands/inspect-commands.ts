import type { Command } from "commander";
import { indent } from "../../core/text.ts";
import { execute, type GlobalOptions } from "../execute.ts";
import { example } from "./shared-flags.ts";

export function addInspectCommands(program: Command): void {
  const status = program
    .command("status [run]")
    .description("show runs and their tasks, newest first, and any workers")
    .option("--all", "not only the last ten runs");
  example(status, "pawl status --json").action(async (run?: string) => {
    const { showStatus } = await import("../../operations/runs/show-status.ts");
    const { renderStatus } = await import("../render/render-run.ts");
    const { renderWorkers } = await import("../render/render-workers.ts");
    await execute(status, {
      operation: showStatus,
      input: { run, workers: true, newestTasksOnly: !status.optsWithGlobals<GlobalOptions>().json },
      render: ({ runs, workers, workersNote }) =>
        [renderStatus(runs), ...(workers ? [renderWorkers({ workers, workersNote })] : [])].join("\n\n"),
    });
  });

  const logs = program
    .command("logs <task>")
    .description("show what a task's agent said and did")
    .option("-f, --follow", "keep printing until the task ends")
    .option("--run <run>", "which run (default: the newest that has this task)")
    .option("--raw", "the agent's own records, unrendered");
  example(logs, "pawl logs 3 -f").action((task: string) => showTranscripts(logs, task));

  const audit = program
    .command("audit [run]")
    .description("show every attempt, failure, repair and piece of evidence, in order")
    .option("--task <id>", "only what concerns this task");
  example(audit, "pawl audit plan.md --task 3").action(async (run?: string) => {
    const { auditRun } = await import("../../operations/runs/audit-run.ts");
    await execute(audit, {
      operation: auditRun,
      input: { run },
      render: ({ events }) =>
        events
          .flatMap(({ at, line, notes }) => [`${at}  ${line}`, ...notes.map((note) => indent(note))])
          .join("\n"),
    });
  });
}

async function showTranscripts(command: Command, task: string): Promise<void> {
  const { showLogs } = await import("../../operations/runs/show-logs.ts");
  const pieces: string[] = [];
  const gather = async (text: string): Promise<void> => {
    pieces.push(text);
  };
  await execute(command, {
    operation: showLogs,
    input: { task },
    host: command.optsWithGlobals<GlobalOptions>().json ? { stream: gather } : {},
    document: (output) => ({ ...output, text: pieces.join("") }),
    render: ({ transcripts }) => (transcripts.length === 0 ? `Task ${task} has no transcript.` : ""),
  });
}
