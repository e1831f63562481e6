import type { Command } from "commander";
import { catchInterrupt, execute, folderOf, type GlobalOptions } from "../execute.ts";
import { exitCodeOf } from "../exit-codes.ts";
import { printJson, printProgress, printResult } from "../output.ts";
import { renderLink, renderServing, renderTick } from "../render/render-server.ts";
import { example } from "./shared-flags.ts";

export function addServerCommands(program: Command): void {
  addServeCommand(program);
  addTickCommand(program);
  addUiCommand(program);
  program
    .command("detached", { hidden: true })
    .action(async () => (await import("../obey-parent.ts")).obeyParent());
}

function withJobsFlag(command: Command): Command {
  return command.option("--jobs <n>", "how many scheduled child processes may run at once (default: 8)");
}

export function withServerFlags(command: Command): Command {
  return withJobsFlag(command).option(
    "--port <n>",
    "on 127.0.0.1 (default: the last one used, else a free one)",
  );
}

function addServeCommand(program: Command): void {
  const command = withServerFlags(program.command("serve")).description(
    "do what is scheduled, and serve the HTTP API and the dashboard",
  );
  command.option("--as-service", "take on the variables that `pawl service install` kept");
  example(command, "pawl serve --port 7420").action(async () => {
    const { serve } = await import("../../server/serve.ts");
    const { json } = command.optsWithGlobals<GlobalOptions>();
    await serve(folderOf(command), command.opts(), {
      stop: catchInterrupt("Stopping. Runs and ticks under way carry on by themselves."),
      log: (line) => printProgress(`${new Date().toISOString()} ${line}`),
      onServing: (serving) => (json ? printJson(serving) : printResult(renderServing(serving))),
    });
    // A request that was cut off may still be waiting on something.
    process.exit();
  });
}

function addTickCommand(program: Command): void {
  const command = withJobsFlag(program.command("tick")).description("do what is due once, for cron or CI");
  example(command, "pawl tick --root ~/code/shop").action(async () => {
    await execute(command, {
      operation: (await import("../../operations/serving/scheduler.ts")).tick,
      render: renderTick,
      exitCode: ({ outcome }) => exitCodeOf(outcome !== "failed" && outcome !== "interrupted"),
    });
  });
}

function addUiCommand(program: Command): void {
  const command = program
    .command("ui")
    .description("open the dashboard, and start a server if none runs")
    .option("--port <n>", "for a server that has to be started")
    .option("--no-open", "only print the link");
  example(command, "pawl ui").action(async () => {
    const operation = (await import("../../operations/serving/open-ui.ts")).openUi;
    const { url } = await execute(command, { operation, render: renderLink });
    if (command.opts().open) (await import("../open-browser.ts")).openBrowser(url);
  });
}
