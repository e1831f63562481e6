import type { Command } from "commander";
import { execute, folderOf } from "../execute.ts";
import { EXIT, exitCodeOf } from "../exit-codes.ts";
import { withCharterFlags } from "./charter-commands.ts";
import { load, WHICH } from "./ledger-parts.ts";
import { addRequestCommands, addSteerCommands } from "./ledger-steer-commands.ts";
import { collect, example, withAgentFlags, withCheckFlags, withNotifyFlags } from "./shared-flags.ts";

export function addLedgerCommands(windows: Command): void {
  addStartCommands(windows);
  addInspectCommands(windows);
  addSteerCommands(windows);
  addRequestCommands(windows);
}

/** `pawl run PLAN --charter FILE` */
export async function runUnderCharter(command: Command, plan: string): Promise<void> {
  const [{ windowRun }, { renderWindow, exitCodeOfEnd }] = await Promise.all([load.start(), load.render()]);
  const progress = await (await import("../progress.ts")).watchProgress(folderOf(command));
  const face = { operation: windowRun, input: { plan }, host: progress.host };
  await execute(command, { ...face, render: renderWindow, exitCode: exitCodeOfEnd }).finally(progress.stop);
}

function addStartCommands(windows: Command): void {
  const open = withCharterFlags(windows.command("open <charter>"))
    .description("approve a charter, open a window on it, and perform its duties in the background")
    .option("--no-drive", "start no driver: leave the duties to `pawl serve` or `pawl window drive`")
    .option("--jobs <number>", "how many agents work on the plan at once (default: 4)")
    .option("--budget <usd>", "stop spending when a run has cost this much")
    .option("--copy <path>", "an ignored file that workspaces need, such as .env; repeatable", collect);
  withNotifyFlags(withAgentFlags(withCheckFlags(open)));
  example(open, "pawl window open charter.md --plan plan.md").action(async (charter: string) => {
    const [{ windowOpen }, { renderWindow, exitCodeOfHealth }] = await Promise.all([
      load.start(),
      load.render(),
    ]);
    await execute(open, {
      operation: windowOpen,
      input: { charter },
      render: renderWindow,
      exitCode: exitCodeOfHealth,
    });
  });

  const drive = windows.command("drive [window]").description("perform a window's duties in this terminal");
  example(drive, "pawl window drive").action(async (window?: string) => {
    const [{ windowDrive }, { renderWindow, exitCodeOfEnd }] = await Promise.all([
      load.start(),
      load.render(),
    ]);
    await execute(drive, {
      operation: windowDrive,
      input: { window },
      render: renderWindow,
      exitCode: exitCodeOfEnd,
    });
  });

  const compile = withCharterFlags(windows.command("compile [charter]"))
    .description("bring a window up to date with its edited sources, or make an idle one")
    .option(...WHICH);
  example(compile, "pawl window compile").action(async (charter?: string) => {
    const [{ windowCompile }, { renderWindow }] = await Promise.all([load.start(), load.render()]);
    await execute(compile, {
      operation: windowCompile,
      input: { charter },
      render: renderWindow,
      exitCode: ({ sources }) => (sources.some(({ stale }) => stale) ? EXIT.waiting : EXIT.done),
    });
  });
}

function addInspectCommands(windows: Command): void {
  const status = windows
    .command("status [window]")
    .description("show a window's duties, with their proofs and executors looked up again")
    .option("--all", "each instance, with its proofs");
  example(status, "pawl window status --all").action(
    async (window: string | undefined, flags: { all?: true }) => {
      const [{ windowStatus }, { renderWindow }] = await Promise.all([load.inspect(), load.render()]);
      const face = { operation: windowStatus, input: { window }, ignoresFlags: true };
      await execute(status, { ...face, render: (view) => renderWindow(view, flags.all) });
    },
  );

  const list = windows.command("list").description("list the windows, newest first");
  example(list, "pawl window list").action(async () => {
    const [{ windowList }, { renderWindows }] = await Promise.all([load.inspect(), load.render()]);
    await execute(list, { operation: windowList, render: (output) => renderWindows(output.windows) });
  });

  const guard = windows
    .command("guard <action>")
    .description("exit 1 if a window blocks new-scope, send or completion; for hooks and scripts");
  example(guard, "pawl window guard completion").action(async (action: string) => {
    await execute(guard, {
      operation: (await load.inspect()).windowGuard,
      input: { action },
      render: ({ blocks, mode, objections }) =>
        [`${blocks ? "Blocked" : "Allowed"} (${mode}).`, ...objections.map(({ message }) => message)].join(
          "\n",
        ),
      exitCode: ({ blocks }) => exitCodeOf(!blocks),
    });
  });
}
