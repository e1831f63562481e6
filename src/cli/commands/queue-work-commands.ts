import type { Command } from "commander";
import { execute } from "../execute.ts";
import { EXIT, exitCodeOfTick } from "../exit-codes.ts";
import { renderRouting, renderTask, renderTick } from "../render/render-queue.ts";
import { withQueueFlags, withRequestFlags, withTickFlags } from "./queue-flags.ts";
import { example, NO_WAIT, withCheckFlags } from "./shared-flags.ts";

/** The commands that bring work to a queue, and those that do it. */
export function addQueueWorkCommands(queue: Command): void {
  const add = withQueueFlags(queue.command("add").description("queue a task, and start nothing"));
  example(withRequestFlags(add), 'pawl queue add --message "Fix the date parser" --check "npm test"').action(
    async () => {
      await execute(add, {
        operation: (await import("../../operations/queues/add-to-queue.ts")).queueAdd,
        render: ({ task, isRepeat }) => `${isRepeat ? "Already known" : "Added"}: ${renderTask(task)}`,
      });
    },
  );

  const run = withQueueFlags(
    queue.command("run").description("run one tick: take the next task, and judge it"),
  );
  run.option("--task-id <id>", "take this task, and not the next");
  example(
    withTickFlags(withCheckFlags(run).option(...NO_WAIT)),
    "pawl queue run --queue docs --notify",
  ).action(async () => {
    const operation = (await import("../../operations/queues/run-queue.ts")).queueRun;
    await execute(run, { operation, render: renderTick, exitCode: exitCodeOfTick });
  });

  const drain = withQueueFlags(queue.command("drain").description("run ticks until no task is due"));
  drain.option("--limit <number>", "stop after this many ticks");
  example(withTickFlags(withCheckFlags(drain).option(...NO_WAIT)), "pawl queue drain --limit 10").action(
    async () => {
      await execute(drain, {
        operation: (await import("../../operations/queues/run-queue.ts")).queueDrain,
        render: ({ queue: name, ticks, end }) =>
          [...ticks.map(renderTick), `The drain of ${name} ended: ${end}.`].join("\n"),
        exitCode({ ticks, end }) {
          const codes = ticks.map(exitCodeOfTick);
          if (end === "busy" || end === "interrupted" || codes.includes(EXIT.notDone)) return EXIT.notDone;
          return codes.includes(EXIT.waiting) ? EXIT.waiting : EXIT.done;
        },
      });
    },
  );

  addRouteCommand(queue);
}

function addRouteCommand(queue: Command): void {
  const route = withQueueFlags(
    queue.command("route").description("say what a chat message asks for and, with --route, do it"),
  )
    .option("--route", "act on the message, and do not only classify it")
    .option("--confirm-execute", "allow it to start or steer work")
    .option("--supersede-active", "also replace a project's item, or work that waits for approval")
    .option("--amend-active", "add the request to the active task, and do not replace that")
    .option("--as-task", "queue it as one task, though it reads as a whole project")
    .option("--local", "the sender reads the result here, so no --source-* flag is needed")
    .option("--no-checks", "run none of the queue's checks");
  example(
    withTickFlags(withRequestFlags(route)),
    'pawl queue route --message "use the loop: fix the parser" --json',
  ).action(async () => {
    await execute(route, {
      operation: (await import("../../operations/queues/route-message.ts")).queueRoute,
      render: renderRouting,
      // With a live worker, an amendment needs no tick of its own.
      exitCode: ({ tick, action }) =>
        tick === undefined || (action === "amended" && tick.outcome === "busy")
          ? EXIT.done
          : exitCodeOfTick(tick),
    });
  });
}
