import type { Command } from "commander";
import type { Outcome } from "../../loops/outcome.ts";
import type { LoopView } from "../../operations/views/loop-view.ts";
import { execute } from "../execute.ts";
import { EXIT, exitCodeOf } from "../exit-codes.ts";
import { collect, example, withAgentFlags } from "./shared-flags.ts";

const EXIT_CODES: Partial<Record<Outcome, number>> = {
  "recovery-required": EXIT.notDone,
  "approval-requested": EXIT.waiting,
};

function loadRenderers(): Promise<typeof import("../render/render-loop.ts")> {
  return import("../render/render-loop.ts");
}

export function addLoopCommands(program: Command): void {
  const loops = program
    .command("loop")
    .description("run work on a schedule, with one named outcome for every tick");
  addRegistration(loops);
  addRunning(loops);
  addInspection(loops);
  addSteering(loops);
}

function withScheduleFlags(command: Command): Command {
  return command
    .optionsGroup("Schedule:")
    .option("--every <duration>", "the time between ticks; with --adaptive, the first wait")
    .option("--cron <pattern>", "minute, hour, day, month and weekday")
    .option("--zone <name>", "the time zone of --cron (default: this machine's)")
    .option("--adaptive", "speed up on a backlog, and slow down when idle, failing or waiting")
    .option("--min <duration>", "the shortest adaptive wait (default: 1m)")
    .option("--max <duration>", "the longest adaptive wait (default: 4h)")
    .option("--jitter <duration>", "move each adaptive wait by up to this much");
}

function addRegistration(loops: Command): void {
  const add = loops
    .command("add <name>")
    .description("register a loop, or change one, and scaffold its runbook")
    .optionsGroup("Body (one of):")
    .option("--command <command>", "run this under sh -c in the checkout")
    .option("--prompt <text>", "have an agent follow this")
    .option("--plan <file>", "run this plan's unfinished tasks")
    .option("--queue <name>", "take this queue's next task")
    .option("--intake", "build the tracker's oldest ready item");
  withScheduleFlags(add)
    .option(
      "--overlap <policy>",
      "slots during a tick: skip them, or wait and run the latest (default: skip)",
    )
    .option(
      "--catch-up <policy>",
      "slots that nobody was there for: run the latest, or none (default: latest)",
    )
    .optionsGroup("Around each tick:")
    .option("--probe <command>", "run this first; exit 0 means work, and 1 spares the body")
    .option("--check <command>", "must pass for a change to count as proved; repeatable", collect)
    .option("--setup <command>", "prepares an agent's workspace (default: detected from the lockfiles)")
    .option("--onto <branch>", "the branch that an agent's work lands on (default: the current one)")
    .option("--land <how>", "pr: push an agent's work, and open a pull request; local: move the branch here")
    .option("--ping <address>", "a Healthchecks address, or the name of a variable that holds one")
    .option("--notify <sink>", "tell a sink of the config, as SINK or SINK:TARGET; repeatable", collect)
    .option("--intent <sentence>", "what the loop maintains, for a new runbook");
  example(withAgentFlags(add), 'pawl loop add audit --every 1d --command "npm audit"').action(
    async (name: string) => {
      const { loopAdd } = await import("../../operations/loops/add-loop.ts");
      await execute(add, { operation: loopAdd, input: { name }, render: (await loadRenderers()).renderLoop });
    },
  );
}

function addRunning(loops: Command): void {
  const run = loops
    .command("run <name>")
    .description("run one tick now; the first that passes starts the schedule");
  example(run, "pawl loop run audit").action(async (name: string) => {
    const { loopRun } = await import("../../operations/loops/run-loop.ts");
    await execute(run, {
      operation: loopRun,
      input: { name },
      render: (await loadRenderers()).renderTick,
      exitCode: ({ outcome }) => EXIT_CODES[outcome] ?? EXIT.done,
    });
  });
}

function addInspection(loops: Command): void {
  const load = (): Promise<typeof import("../../operations/loops/inspect-loops.ts")> =>
    import("../../operations/loops/inspect-loops.ts");

  const status = loops
    .command("status [name]")
    .description("show the fleet's verdict, and each loop's health");
  example(status, "pawl loop status").action(async (name?: string) => {
    await execute(status, {
      operation: (await load()).loopStatus,
      input: { name },
      render: (await loadRenderers()).renderFleet,
      exitCode: ({ verdict }) => exitCodeOf(verdict !== "attention-needed"),
    });
  });

  const history = loops
    .command("history <name>")
    .description("list a loop's outcomes and missed slots")
    .option("--limit <number>", "only the newest so many (default: 50)");
  example(history, "pawl loop history audit --limit 10").action(async (name: string) => {
    const { renderHistory } = await loadRenderers();
    await execute(history, { operation: (await load()).loopHistory, input: { name }, render: renderHistory });
  });

  const runbook = loops
    .command("runbook <name>")
    .description("lint a loop's runbook, and show the values that are enforced")
    .option("--scaffold", "first add what it lacks; your words are kept");
  example(runbook, "pawl loop runbook audit").action(
    async (name: string, { scaffold }: { scaffold?: boolean }) => {
      await execute(runbook, {
        operation: (await load())[scaffold ? "loopScaffold" : "loopRunbook"],
        input: { name },
        render: (await loadRenderers()).renderRunbook,
        exitCode: ({ problems }) => exitCodeOf(problems.length === 0),
      });
    },
  );
}

function addSteering(loops: Command): void {
  const load = (): Promise<typeof import("../../operations/loops/steer-loops.ts")> =>
    import("../../operations/loops/steer-loops.ts");

  const cadence = withScheduleFlags(
    loops.command("cadence <name>").description("give a loop another schedule"),
  );
  const steers = [
    [loops.command("pause <name>").description("stop a loop's schedule"), "loopPause", "pause audit"],
    [loops.command("resume <name>").description("start it again, from now"), "loopResume", "resume audit"],
    [cadence, "loopCadence", "cadence audit --every 7d"],
  ] as const;
  for (const [command, operation, words] of steers) {
    example(command, `pawl loop ${words}`).action(async (name: string) => {
      const { renderLoop } = await loadRenderers();
      await execute<unknown, LoopView>(command, {
        operation: (await load())[operation],
        input: { name },
        render: renderLoop,
      });
    });
  }

  const teardown = loops
    .command("teardown [name]")
    .description("remove a loop's registration; its runbook and history stay")
    .option("--all", "of every loop");
  example(teardown, "pawl loop teardown audit").action(async (name?: string) => {
    await execute(teardown, {
      operation: (await load()).loopTeardown,
      input: { name },
      render: (output) =>
        `Torn down: ${output.loops.join(", ") || "nothing"}. Runbooks and history are kept.`,
    });
  });
}
