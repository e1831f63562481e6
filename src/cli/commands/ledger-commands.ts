import type { Command } from "commander";
import type { RequestView, WindowView } from "../../operations/views/window-view.ts";
import { execute, folderOf } from "../execute.ts";
import { EXIT, exitCodeOf } from "../exit-codes.ts";
import { withCharterFlags } from "./charter-commands.ts";
import { collect, example, withAgentFlags, withCheckFlags, withNotifyFlags } from "./shared-flags.ts";

const load = {
  inspect: () => import("../../operations/windows/inspect-window.ts"),
  start: () => import("../../operations/windows/start-window.ts"),
  steer: () => import("../../operations/windows/steer-window.ts"),
  render: () => import("../render/render-window.ts"),
};

const WHICH = ["--window <id>", "the window (default: the newest open one)"] as const;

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

function addSteerCommands(windows: Command): void {
  const tick = windows
    .command("tick [window]")
    .description("send what is due, collect proofs and move the window on");
  example(tick, "pawl window tick").action(async (window?: string) => {
    const [{ windowTick }, { renderWindow, exitCodeOfHealth }] = await Promise.all([
      load.steer(),
      load.render(),
    ]);
    await execute(tick, {
      operation: windowTick,
      input: { window },
      render: renderWindow,
      exitCode: exitCodeOfHealth,
    });
  });

  const evidence = windows
    .command("evidence <instance>")
    .description("have Pawl verify one duty instance now")
    .option(...WHICH)
    .option("--answer <text>", "for a recital: the answer to its challenge")
    .option("--nonce <text>", "names the proof; refused if it was used before");
  example(evidence, 'pawl window evidence tenets --answer "$(cat TENETS.md)"').action(
    async (instance: string) => {
      const [{ windowEvidence }, { renderInstance }] = await Promise.all([load.steer(), load.render()]);
      await execute(evidence, {
        operation: windowEvidence,
        input: { instance },
        render: (view) => renderInstance(view.instance),
        exitCode: (view) => exitCodeOf(view.instance.status === "satisfied"),
      });
    },
  );

  const transition = windows
    .command("transition <to>")
    .description("ask for one transition, which its gate may refuse")
    .option(...WHICH)
    .option("--admission-digest <digest>", "refuse unless the admission is still this one");
  example(transition, "pawl window transition close_due").action(async (to: string) => {
    const [{ windowTransition }, { renderWindow }] = await Promise.all([load.steer(), load.render()]);
    await execute(transition, { operation: windowTransition, input: { to }, render: renderWindow });
  });

  const close = windows
    .command("close [window]")
    .description("close a window, if every duty is proved")
    .option("--early", "end its period now; its closing duties fall due at once")
    .option("--abandon <reason>", "end it as failed");
  example(close, "pawl window close --early").action(async (window?: string) => {
    const [{ windowClose }, { renderWindow, exitCodeOfEnd }] = await Promise.all([
      load.steer(),
      load.render(),
    ]);
    await execute(close, {
      operation: windowClose,
      input: { window },
      render: renderWindow,
      exitCode: exitCodeOfEnd,
    });
  });
}

function addRequestCommands(windows: Command): void {
  const withSteps = (command: Command): Command =>
    command
      .option(...WHICH)
      .option("--reason <text>", "why; this draws it up")
      .option("--digest <digest>", "approve the one that has this digest");
  const exitCode = ({ request }: WindowView & { request: RequestView }): number =>
    request.state === "open" ? EXIT.waiting : EXIT.done;

  const waive = withSteps(windows.command("waive [instances...]"))
    .description("waive duty instances that are not core: draw the waiver up, then approve it")
    .option("--permit <permit>", "phase-transition, or debt, which does not let the window close")
    .option("--expires-in <duration>", "how long it lasts (default: as long as the window)");
  example(waive, 'pawl window waive lint --reason "The linter is broken upstream."').action(
    async (ids: string[]) => {
      const [{ windowWaiver }, { renderRequest }] = await Promise.all([load.steer(), load.render()]);
      const input = { instances: ids.length > 0 ? ids : undefined };
      await execute(waive, {
        operation: windowWaiver,
        input,
        render: (view) => renderRequest(view, "waive"),
        exitCode,
      });
    },
  );

  const rollback = withSteps(windows.command("rollback")).description(
    "take a window's duties back from Pawl: draw the rollback up, then approve it",
  );
  example(rollback, 'pawl window rollback --reason "The chat service is down."').action(async () => {
    const [{ windowRollback }, { renderRequest }] = await Promise.all([load.steer(), load.render()]);
    await execute(rollback, {
      operation: windowRollback,
      render: (view) => renderRequest(view, "rollback"),
      exitCode,
    });
  });

  const reenable = windows
    .command("reenable [window]")
    .description("enable a rolled-back window again, after a green dry run")
    .requiredOption("--repair <file>", "an account of the repair, written since the rollback");
  example(reenable, "pawl window reenable --repair repair.md").action(async (window?: string) => {
    const [{ windowReenable }, { renderWindow, exitCodeOfHealth }] = await Promise.all([
      load.steer(),
      load.render(),
    ]);
    await execute(reenable, {
      operation: windowReenable,
      input: { window },
      render: renderWindow,
      exitCode: exitCodeOfHealth,
    });
  });
}
