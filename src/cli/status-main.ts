// Prompts and scripts call `pawl status` again and again, so it has a small bundle to itself.
import { addInspectCommands } from "./commands/inspect-commands.ts";
import { createRootCommand } from "./root-command.ts";
import { runCommandLine } from "./run-command-line.ts";

const program = createRootCommand();
addInspectCommands(program);
runCommandLine(program);
