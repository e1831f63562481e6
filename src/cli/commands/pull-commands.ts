import type { Command } from "commander";
import { execute } from "../execute.ts";
import { exitCodeOfPull } from "../exit-codes.ts";
import { example } from "./shared-flags.ts";

export function addPullCommands(program: Command): void {
  const pulls = program.command("pr").description("see and follow the pull requests of `--land pr`");

  const list = pulls
    .command("list")
    .description("list them as they were last seen, without asking GitHub")
    .option("--all", "merged and closed ones too");
  example(list, "pawl pr list").action(async () => {
    const { renderPulls } = await import("../render/render-pulls.ts");
    const operation = (await import("../../operations/pulls.ts")).prList;
    await execute(list, { operation, render: ({ pullRequests }) => renderPulls(pullRequests) });
  });

  const watch = pulls
    .command("watch [run]")
    .description("follow one through CI, revising and merging as the config allows (default: the latest)")
    .option("--no-wait", "take the steps that are due, and do not wait for CI");
  example(watch, "pawl pr watch").action(async (run?: string) => {
    const { renderPull } = await import("../render/render-pulls.ts");
    const operation = (await import("../../operations/pulls.ts")).prWatch;
    await execute(watch, { operation, input: { run }, render: renderPull, exitCode: exitCodeOfPull });
  });
}
