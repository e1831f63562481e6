import type { Command } from "commander";
import { execute } from "../execute.ts";
import { renderTask } from "../render/render-queue.ts";
import { withQueueFlags, withTaskFlags } from "./queue-flags.ts";
import { collect, example } from "./shared-flags.ts";

/** The operator's word on one task. */
export function addQueueTaskCommands(queue: Command): void {
  const cancel = withTaskFlags(queue.command("cancel").description("stop a task, keeping its work on a ref"));
  example(cancel, "pawl queue cancel --task-id q12").action(async () => {
    const operation = (await import("../../operations/queues/steer-tasks.ts")).queueCancel;
    await execute(cancel, { operation, render: renderTask });
  });

  const park = withTaskFlags(queue.command("park").description("set a task aside, so that no tick takes it"))
    .option("--reason <text>", "why")
    .option("--for <duration>", "let a tick take it again after this long (default: until it is requeued)");
  example(park, 'pawl queue park --task-id q12 --for 2h --reason "The API is down"').action(async () => {
    const operation = (await import("../../operations/queues/steer-tasks.ts")).queuePark;
    await execute(park, { operation, render: renderTask });
  });

  const requeue = withTaskFlags(
    queue.command("requeue").description("put a parked, blocked or canceled task back in line"),
  );
  requeue.option("--priority <number>", "its new priority");
  example(requeue, "pawl queue requeue --task-id q12 --priority 5").action(async () => {
    const operation = (await import("../../operations/queues/steer-tasks.ts")).queueRequeue;
    await execute(requeue, { operation, render: renderTask });
  });

  addRevisionCommand(queue);
  addAnswerCommands(queue);
}

function addRevisionCommand(queue: Command): void {
  const revise = withTaskFlags(
    queue.command("revision-next").description("queue a revision of a task that needs one"),
  )
    .option("--force", "go past the guard's refusals, which are recorded")
    .optionsGroup("What is different (at least one):")
    .option("--diagnosis <text>", "why it failed")
    .option("--tactic <text>", "how to go about it")
    .option("--evidence <text>", "what to look at")
    .option("--verification <text>", "how to tell that it works")
    .option("--check <command>", "a further check; repeatable", collect);
  example(revise, 'pawl queue revision-next --task-id q12 --diagnosis "Dates are parsed as UTC"').action(
    async () => {
      await execute(revise, {
        operation: (await import("../../operations/queues/add-to-queue.ts")).queueRevisionNext,
        render: ({ task, isRepeat }) => `${isRepeat ? "Already revised" : "Added"}: ${renderTask(task)}`,
      });
    },
  );
}

function addAnswerCommands(queue: Command): void {
  const decide = withTaskFlags(
    queue.command("human-decision").description("approve or refuse a task's finished work"),
  )
    .requiredOption("--decision <decision>", "approve, request_changes or reject")
    .option("--comment <text>", "your reason, or the changes that you want")
    .option("--notify-command <command>", "run this under sh -c for each notice, with its JSON on stdin");
  example(decide, "pawl queue human-decision --task-id q12 --decision approve").action(async () => {
    await execute(decide, {
      operation: (await import("../../operations/queues/answer-for-task.ts")).queueHumanDecision,
      render: ({ decision, task }) => `Recorded: ${decision}.\n${renderTask(task)}`,
    });
  });

  const resolve = withQueueFlags(queue.command("human-input-resolve").description("answer a task's question"))
    .requiredOption("--gate-id <id>", "the gate's id, or TASK:CHECKPOINT")
    .option("--input <text>", "one of the gate's options or, where it takes them, your own words")
    .option("--secret", "read the answer from stdin, and keep it out of the journal and the transcripts");
  example(resolve, 'pawl queue human-input-resolve --gate-id g1a2b3c4 --input "Use UTC."').action(
    async ({ secret, input }: { secret?: boolean; input?: string }) => {
      const words = input === undefined ? [] : [input];
      await execute(resolve, {
        operation: (await import("../../operations/queues/answer-for-task.ts")).queueHumanInputResolve,
        input: { input: secret ? await (await import("../read-secret.ts")).readSecret(words) : input },
        render: ({ task }) => `Answered. The next tick of ${task.queue} goes on with ${task.id}.`,
      });
    },
  );
}
