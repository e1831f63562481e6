import type { Command } from "commander";
import { execute } from "../execute.ts";
import { exitCodeOf } from "../exit-codes.ts";
import { renderFindings } from "../render/render-findings.ts";
import { renderExport, renderStatus, renderSummary, renderTasks } from "../render/render-queue.ts";
import { addQueueNotifyCommands } from "./outbox-commands.ts";
import { withQueueFlags, withTaskFlags } from "./queue-flags.ts";
import { addQueueTaskCommands } from "./queue-task-commands.ts";
import { addQueueWorkCommands } from "./queue-work-commands.ts";
import { example } from "./shared-flags.ts";

export function addQueueCommands(program: Command): void {
  const queue = program.command("queue").description("take tasks one at a time, from you or from a chat");
  for (const add of [
    addQueueWorkCommands,
    addLookCommands,
    addQueueTaskCommands,
    addLineageCommands,
    addQueueNotifyCommands,
  ])
    add(queue);
  addEvidenceCommands(program);
}

function addLookCommands(queue: Command): void {
  const status = withQueueFlags(
    queue.command("status").description("show a queue's counts, and what its tasks need"),
  )
    .option("--task-id <id>", "show only this task")
    .option("--limit <number>", "how many tasks of each kind to show (default: 5)");
  example(status, "pawl queue status --queue docs").action(async () => {
    const operation = (await import("../../operations/queues/inspect-queue.ts")).queueStatus;
    await execute(status, { operation, render: renderStatus });
  });

  const peek = withQueueFlags(queue.command("peek").description("show the tasks that are next in line"));
  peek.option("--limit <number>", "how many (default: 1)");
  example(peek, "pawl queue peek --limit 3").action(async () => {
    await execute(peek, {
      operation: (await import("../../operations/queues/inspect-queue.ts")).queuePeek,
      render: ({ queue: name, tasks }) => renderTasks(tasks) || `No task is due in the queue ${name}.`,
    });
  });
}

function addLineageCommands(queue: Command): void {
  const lineage = withTaskFlags(
    queue.command("lineage").description("show a task with its revisions and replacements"),
  );
  example(lineage, "pawl queue lineage --task-id q12").action(async () => {
    const operation = (await import("../../operations/queues/trace-tasks.ts")).queueLineage;
    await execute(lineage, { operation, render: ({ tasks }) => renderTasks(tasks) });
  });

  const bundle = withTaskFlags(
    queue.command("lineage-bundle").description("write the evidence of a whole lineage to one folder"),
  );
  bundle.option("--out <dir>", "the folder (default: in the task's evidence folder)");
  example(bundle, "pawl queue lineage-bundle --task-id q12 --out review").action(async () => {
    const operation = (await import("../../operations/queues/trace-tasks.ts")).queueLineageBundle;
    await execute(bundle, { operation, render: renderExport });
  });
}

function addEvidenceCommands(program: Command): void {
  const evidence = withTaskFlags(
    program.command("evidence").description("write a task's contract, plans, reviews and judgement to files"),
  )
    .option("--run <run>", "for a task of a plan: its run")
    .option("--out <dir>", "the folder (default: beside the journal)");
  example(evidence, "pawl evidence --run plan.md --task-id 3").action(async () => {
    const operation = (await import("../../operations/queues/trace-tasks.ts")).exportEvidence;
    await execute(evidence, { operation, render: renderExport });
  });

  const summarize = withQueueFlags(
    program
      .command("summarize")
      .description("sum up recent work, with its evidence, unmet checks and blockers"),
  );
  summarize.option("--limit <number>", "how many tasks of each queue, and how many runs (default: 20)");
  example(summarize, "pawl summarize --limit 5").action(async () => {
    await execute(summarize, {
      operation: (await import("../../operations/queues/summarize.ts")).summarize,
      render: renderSummary,
    });
  });

  const verify = withQueueFlags(
    program
      .command("verify")
      .description("check the settings, the journal and the evidence of accepted queue tasks"),
  );
  example(verify, "pawl verify --config nightly.json").action(async () => {
    const operation = (await import("../../operations/queues/verify.ts")).verify;
    await execute(verify, { operation, render: renderFindings, exitCode: ({ ok }) => exitCodeOf(ok) });
  });
}
