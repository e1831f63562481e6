import type { Command } from "commander";
import type { RequestView, WindowView } from "../../operations/views/window-view.ts";
import { execute } from "../execute.ts";
import { EXIT, exitCodeOf } from "../exit-codes.ts";
import { load, WHICH } from "./ledger-parts.ts";
import { example } from "./shared-flags.ts";

export function addSteerCommands(windows: Command): void {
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

export function addRequestCommands(windows: Command): void {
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
