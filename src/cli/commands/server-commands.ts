import type { Command } from "commander";

export function addServerCommands(program: Command): void {
  program
    .command("detached", { hidden: true })
    .action(async () => (await import("../obey-parent.ts")).obeyParent());
}
