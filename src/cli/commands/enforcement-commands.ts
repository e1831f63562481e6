import type { Command } from "commander";
import { execute } from "../execute.ts";
import { exitCodeOf } from "../exit-codes.ts";
import { withCharterFlags } from "./charter-commands.ts";
import { example } from "./shared-flags.ts";

type Operations = typeof import("../../operations/windows/enforcement.ts");
type Renderers = typeof import("../render/render-enforcement.ts");

function load(): Promise<[Operations, Renderers]> {
  return Promise.all([
    import("../../operations/windows/enforcement.ts"),
    import("../render/render-enforcement.ts"),
  ]);
}

const MODE_COMMANDS = [
  ["status", "showEnforcement", "show the mode, and what graduation still lacks"],
  ["graduate [report]", "graduateEnforcement", "go from dry-run to enforced, on a recorded report"],
  ["off", "switchEnforcementOff", "turn windows off: they neither tick nor block"],
  ["dry-run", "startDryRun", "start a new dry run of 14 days, with an empty audit"],
] as const;

export function addEnforcementCommands(windows: Command): void {
  const simulation = withCharterFlags(windows.command("simulate <charter>")).description(
    "run a charter on a fake clock, leaving out each duty's proof in turn",
  );
  example(simulation, "pawl window simulate charter.md").action(async (charter: string) => {
    const { simulate } = await import("../../operations/windows/simulate-charter.ts");
    const { renderSimulation } = await import("../render/render-enforcement.ts");
    await execute(simulation, {
      operation: simulate,
      input: { charter },
      render: renderSimulation,
      exitCode: ({ sound }) => exitCodeOf(sound),
    });
  });

  const group = windows
    .command("enforcement")
    .description("see or change whether unresolved duties block work");
  for (const [usage, name, description] of MODE_COMMANDS) {
    const command = group.command(usage, { isDefault: usage === "status" }).description(description);
    example(command, `pawl window enforcement ${command.name()}`).action(async () => {
      const [operations, { renderEnforcement }] = await load();
      const [report] = command.args;
      await execute(command, {
        operation: operations[name],
        input: report === undefined ? {} : { report },
        render: renderEnforcement,
      });
    });
  }

  const audit = group.command("audit").description("verify the shadow audit's chain, and list its entries");
  example(audit, "pawl window enforcement audit").action(async () => {
    const [{ showAudit }, { renderAudit }] = await load();
    await execute(audit, {
      operation: showAudit,
      render: renderAudit,
      exitCode: ({ fault }) => exitCodeOf(fault === undefined),
    });
  });

  const record = group
    .command("record-shadow")
    .description("derive a graduation report from the ledger and the audit");
  example(record, "pawl window enforcement record-shadow").action(async () => {
    const [{ recordShadowReport }, { renderReport }] = await load();
    await execute(record, { operation: recordShadowReport, render: renderReport });
  });
}
