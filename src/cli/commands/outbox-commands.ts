import type { Command } from "commander";
import type { DrainView } from "../../operations/outbox/drain-outbox.ts";
import { execute } from "../execute.ts";
import { exitCodeOf } from "../exit-codes.ts";
import { withQueueFlags } from "./queue-flags.ts";
import { collect, example } from "./shared-flags.ts";

type Drains = typeof import("../../operations/outbox/drain-outbox.ts");

export function addOutboxCommands(program: Command): void {
  const outbox = program.command("outbox").description("see and send the notices that Pawl has for you");

  const list = withScopeFlag(outbox.command("list").description("list the notices that wait or have failed"))
    .option("--all", "sent and dropped ones too")
    .option("--limit <number>", "only the newest so many (default: 100)");
  example(list, "pawl outbox list --all").action(async () => {
    const { listOutbox } = await import("../../operations/outbox/list-outbox.ts");
    const { renderNotices } = await import("../render/render-notices.ts");
    await execute(list, { operation: listOutbox, render: ({ notices }) => renderNotices(notices) });
  });

  const drain = outbox.command("drain").description("send the notices and reminders that are due");
  asDrain(example(withScopeFlag(drain), "pawl outbox drain --wait 1m"), "outboxDrain");
}

/** The drains of one queue, which sit under `pawl queue`. */
export function addQueueNotifyCommands(queue: Command): void {
  const drains = [
    ["terminal-notify", "terminalNotify", "send the unsent endings of a queue's tasks"],
    ["human-input-notify", "humanInputNotify", "send the unsent questions and reminders of a queue's tasks"],
  ] as const;
  for (const [name, operation, description] of drains) {
    const command = withQueueFlags(queue.command(name).description(description));
    asDrain(example(command, `pawl queue ${name} --queue default --notify-command ./reply.sh`), operation);
  }
}

function withScopeFlag(command: Command): Command {
  return command.option(
    "--scope <scope>",
    "only those of run:ID, queue:NAME[:TASK], project:NAME or loop:NAME; repeatable",
    collect,
  );
}

function asDrain(command: Command, name: keyof Drains): void {
  command
    .option("--notify-command <command>", "send replies to chat messages through this, under sh -c")
    .option("--dry-run", "show what would be sent; send and mark nothing")
    .option("--retry", "try the failed ones afresh")
    .option("--wait <duration>", "stay for a retry that is due within this long (default: 3s)")
    .action(async () => {
      const drains = await import("../../operations/outbox/drain-outbox.ts");
      const { renderDrain } = await import("../render/render-notices.ts");
      await execute<unknown, DrainView>(command, {
        operation: drains[name],
        render: renderDrain,
        exitCode: ({ dryRun, notices }) =>
          exitCodeOf(dryRun || notices.every(({ state }) => state === "sent" || state === "dropped")),
      });
    });
}
