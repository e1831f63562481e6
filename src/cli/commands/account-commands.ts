import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { hasCode, InputError, messageOf } from "../../core/errors.ts";
import { execute, folderOf } from "../execute.ts";
import { safeText } from "../output.ts";
import { example } from "./shared-flags.ts";

export const RUN_OF_TASK = ["--run <run>", "which run (default: the newest that has this task)"] as const;

export function addAccountCommands(program: Command): void {
  const overview = program
    .command("overview")
    .description("say what needs you, what runs, what landed and what it cost")
    .option("--since <duration>", "how far back to look (default: 24h)");
  example(overview, "pawl overview --since 12h").action(async () => {
    const { showOverview } = await import("../../operations/account/show-overview.ts");
    const { renderOverview } = await import("../render/render-account.ts");
    await execute(overview, { operation: showOverview, render: renderOverview });
  });

  const show = program
    .command("show <task>")
    .description("show a task's contract, attempts, checks and judgement")
    .option(...RUN_OF_TASK);
  example(show, "pawl show 3").action(async (task: string) => {
    const { taskShow } = await import("../../operations/account/show-task.ts");
    const { renderTaskDetail } = await import("../render/render-account.ts");
    await execute(show, { operation: taskShow, input: { task }, render: renderTaskDetail });
  });

  const diff = program
    .command("diff <task>")
    .description("show what a task changed")
    .option(...RUN_OF_TASK)
    .option("--path <path>", "only this file");
  example(diff, "pawl diff 3").action(async (task: string) => {
    const { taskDiff } = await import("../../operations/account/show-diff.ts");
    const { renderDiff } = await import("../render/render-account.ts");
    await execute(diff, { operation: taskDiff, input: { task }, render: renderDiff });
  });

  const report = program
    .command("report [run]")
    .description("write the account of a run as Markdown, or as one HTML file")
    .option("--format <format>", "markdown or html (default: html if --out ends in .html, else markdown)")
    .option("--out <file>", "write to this file, not to stdout")
    .option("--force", "replace that file if it exists");
  example(report, "pawl report plan.md --out report.html").action((run?: string) => writeReport(report, run));
}

async function writeReport(command: Command, run: string | undefined): Promise<void> {
  const { reportRun } = await import("../../operations/report/report-run.ts");
  const { out, format, force } = command.opts<{ out?: string; format?: string; force?: boolean }>();
  const file = out && resolve(folderOf(command), out);
  await execute(command, {
    operation: reportRun,
    input: { run, format: format ?? (/\.html?$/i.test(out ?? "") ? "html" : undefined) },
    render: ({ text }) => (file ? `Wrote ${save(file, text, force)}` : text.trimEnd()),
    document: ({ text, ...rest }) => (file ? { ...rest, file: save(file, text, force) } : { ...rest, text }),
  });
}

function save(file: string, text: string, force = false): string {
  try {
    writeFileSync(file, safeText(text), { flag: force ? "w" : "wx" });
    return file;
  } catch (error) {
    if (hasCode(error, "EEXIST"))
      throw new InputError({
        file,
        message: "It exists already.",
        fix: "Name another file, or add --force.",
      });
    const message = `The report cannot be written: ${messageOf(error)}.`;
    throw new InputError({ message, fix: "Give --out a file in a folder that exists." });
  }
}
