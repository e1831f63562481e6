import type { Command } from "commander";
import { execute } from "../execute.ts";
import { collect, example, withLinkFlags } from "./shared-flags.ts";

export function addWorkerCommands(program: Command): void {
  const command = program
    .command("worker")
    .description("run agents and checks for a coordinator on another machine, in this clone")
    .option("--jobs <number>", "how many agents work here at once (default: 4)")
    .option("--label <label>", "also take the tasks that ask for this label; repeatable", collect)
    .option("--name <name>", "what it is listed as (default: from the host and the clone)");
  example(withLinkFlags(command), "pawl worker --temporal 10.0.0.5:7233 --jobs 8 --label gpu").action(
    async () => {
      const { worker } = await import("../../operations/serving/worker.ts");
      await execute(command, { operation: worker, render: ({ name }) => `The worker ${name} has stopped.` });
    },
  );
}
