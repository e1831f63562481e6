import type { Command } from "commander";
import { execute } from "../execute.ts";
import { EXIT, exitCodeOf } from "../exit-codes.ts";
import { printProgress } from "../output.ts";
import { collect, example } from "./shared-flags.ts";

export function addCharterCommands(windows: Command): void {
  const init = windows
    .command("init [charter]")
    .description("write a first charter that fits this repository (default: charter.md)")
    .option("--plan <file>", "the plan that it runs (default: plan.md, if there is one)");
  example(init, "pawl window init --plan plan.md").action(async (charter?: string) => {
    const { initCharter } = await import("../../operations/windows/edit-charter.ts");
    await execute(init, {
      operation: initCharter,
      input: { charter },
      render: ({ file }) => `Wrote ${file}. Edit it, and see what it means with \`pawl window explain\`.`,
    });
  });

  addReadingCommand(windows, "check", "list a charter's duties, and every problem with a fix to paste");
  addReadingCommand(windows, "explain", "say what Pawl takes each duty of a charter to mean");

  const fix = withCharterFlags(windows.command("fix <charter>"))
    .description("print a patch that fixes a charter's problems")
    .option("--prefer <kind>", "rewrite, bind or informative (default: the best for each problem)")
    .option("--line <number>", "only the problems on this line; repeatable", collect)
    .option("--write", "apply the patch");
  example(fix, "pawl window fix charter.md --write").action(
    async (charter: string, { write }: { write?: true }) => {
      const { proposeFixes, writeFixes } = await import("../../operations/windows/edit-charter.ts");
      const { summariseFixes } = await import("../render/render-charter.ts");
      await execute(fix, {
        operation: write ? writeFixes : proposeFixes,
        input: { charter },
        render(view) {
          printProgress(summariseFixes(view));
          return view.patch.replace(/\n$/, "");
        },
        exitCode: ({ problems }) => exitCodeOf(problems.length === 0),
      });
    },
  );
}

export function withCharterFlags(command: Command): Command {
  return command
    .option("--plan <file>", 'the plan that "this plan" means')
    .option("--tenets <file>", "standing duties to compile with it; repeatable", collect);
}

function addReadingCommand(windows: Command, name: "check" | "explain", description: string): void {
  const command = withCharterFlags(windows.command(`${name} <charter>`))
    .description(description)
    .option("--against <charter>", "also show what is added, changed, removed or weakened since this one");
  example(command, `pawl window ${name} charter.md --plan plan.md`).action(async (charter: string) => {
    const { checkCharter } = await import("../../operations/windows/check-charter.ts");
    const { renderCheck, renderExplanation } = await import("../render/render-charter.ts");
    await execute(command, {
      operation: checkCharter,
      input: { charter },
      render: name === "check" ? renderCheck : renderExplanation,
      exitCode: ({ problems }) => (problems.length === 0 ? EXIT.done : EXIT.badInput),
    });
  });
}
