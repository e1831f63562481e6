import { CommanderError } from "commander";
import { hasCode, InputError, messageOf, type Problem } from "../core/errors.ts";
import { addChatAgentCommands } from "./commands/chat-agent-commands.ts";
import { addCodeCommands } from "./commands/code-commands.ts";
import { addGateCommands } from "./commands/gate-commands.ts";
import { addInspectCommands } from "./commands/inspect-commands.ts";
import { addOutboxCommands } from "./commands/outbox-commands.ts";
import { addPlanCommands } from "./commands/plan-commands.ts";
import { addProjectCommands } from "./commands/project-commands.ts";
import { addQueueCommands } from "./commands/queue-commands.ts";
import { addRunCommands } from "./commands/run-commands.ts";
import { addServerCommands } from "./commands/server-commands.ts";
import { addTrackerCommands } from "./commands/tracker-commands.ts";
import { addUpkeepCommands } from "./commands/upkeep-commands.ts";
import { EXIT } from "./exit-codes.ts";
import { printJson, printProgress } from "./output.ts";
import { createProgram } from "./program.ts";

// A reader that has seen enough, such as `head`, ends a listing. It must not end a run.
process.stdout.on("error", (error) =>
  process.exit(hasCode(error, "EPIPE") ? process.exitCode : EXIT.notDone),
);
process.stderr.on("error", () => {});

createProgram(process.argv[2])
  .parseAsync()
  .catch((error: unknown) => {
    process.exitCode = report(error);
  });
const program = new Command("pawl")
  .description(manifest.description)
  .version(manifest.version)
  .option("--root <dir>", "work as if started in this folder")
  .option("--json", "print one JSON document on stdout")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help to see what it takes.")
  .exitOverride();

const GROUPS = [
  addRunCommands,
  addInspectCommands,
  addPlanCommands,
  addQueueCommands,
  addProjectCommands,
  addCodeCommands,
  addTrackerCommands,
  addGateCommands,
  addOutboxCommands,
  addChatAgentCommands,
  addUpkeepCommands,
  addServerCommands,
];
for (const add of GROUPS) {
  add(program);
  // The rest are needed only for help and suggestions.
  if (program.commands.some((command) => command.name() === process.argv[2])) break;
}

program.parseAsync().catch((error: unknown) => {
  process.exitCode = report(error);
});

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
