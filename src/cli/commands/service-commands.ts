import type { Command } from "commander";
import { execute } from "../execute.ts";
import { exitCodeOf } from "../exit-codes.ts";
import { renderInstall, renderServiceStatus, renderUninstall } from "../render/render-service.ts";
import { withServerFlags } from "./server-commands.ts";
import { collect, example } from "./shared-flags.ts";

export function addServiceCommands(program: Command): void {
  const service = program
    .command("service")
    .description("keep `pawl serve` running under systemd or launchd");
  const add = (name: string, description: string): Command =>
    service
      .command(name)
      .description(description)
      .option("--manager <name>", "systemd or launchd (default: this system's)");

  const install = withServerFlags(add("install", "write the service's file, and say how to start it")).option(
    "--env <name>",
    "take this variable along, in a private file; repeatable",
    collect,
  );
  example(install, "pawl service install --env ANTHROPIC_API_KEY").action(async () => {
    const operation = (await import("../../operations/serving/service.ts")).serviceInstall;
    await execute(install, { operation, render: renderInstall });
  });

  const uninstall = add("uninstall", "delete the service's files, and say how to stop it");
  example(uninstall, "pawl service uninstall").action(async () => {
    const operation = (await import("../../operations/serving/service.ts")).serviceUninstall;
    await execute(uninstall, { operation, render: renderUninstall });
  });

  const status = add("status", "say whether it is installed, and whether a server is running");
  example(status, "pawl service status").action(async () => {
    await execute(status, {
      operation: (await import("../../operations/serving/service.ts")).serviceStatus,
      render: renderServiceStatus,
      exitCode: ({ next }) => exitCodeOf(next.length === 0),
    });
  });
}
