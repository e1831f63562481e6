import { type Command, CommanderError } from "commander";
import { hasCode, InputError, messageOf, type Problem } from "../core/errors.ts";
import { EXIT } from "./exit-codes.ts";
import { printJson, printProgress } from "./output.ts";

export function runCommandLine(program: Command): void {
  // A reader that has seen enough, such as `head`, ends a listing. It must not end a run.
  process.stdout.on("error", (error) =>
    process.exit(hasCode(error, "EPIPE") ? process.exitCode : EXIT.notDone),
  );
  process.stderr.on("error", () => {});

  program.parseAsync().catch((error: unknown) => {
    process.exitCode = report(error);
  });
}

function report(error: unknown): number {
  const isUsage = error instanceof CommanderError;
  if (isUsage && error.exitCode === 0) return EXIT.done;
  const problems: Problem[] = error instanceof InputError ? error.problems : [];
  // Commander has already said what is wrong.
  if (!isUsage)
    printProgress(
      `pawl: ${process.env.PAWL_DEBUG && error instanceof Error ? error.stack : messageOf(error)}`,
    );
  if (process.argv.includes("--json")) printJson({ error: messageOf(error), problems });
  return isUsage || error instanceof InputError ? EXIT.badInput : EXIT.notDone;
}
