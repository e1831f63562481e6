import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addAccountCommands } from "./commands/account-commands.ts";
import { addChatAgentCommands } from "./commands/chat-agent-commands.ts";
import { addCodeCommands } from "./commands/code-commands.ts";
import { addCompletionCommands } from "./commands/completion-commands.ts";
import { addGateCommands } from "./commands/gate-commands.ts";
import { addInspectCommands } from "./commands/inspect-commands.ts";
import { addLoopCommands } from "./commands/loop-commands.ts";
import { addOutboxCommands } from "./commands/outbox-commands.ts";
import { addPlanCommands } from "./commands/plan-commands.ts";
import { addProjectCommands } from "./commands/project-commands.ts";
import { addPullCommands } from "./commands/pull-commands.ts";
import { addQueueCommands } from "./commands/queue-commands.ts";
import { addRunCommands } from "./commands/run-commands.ts";
import { addServerCommands } from "./commands/server-commands.ts";
import { addServiceCommands } from "./commands/service-commands.ts";
import { addSteerCommands } from "./commands/steer-commands.ts";
import { addTrackerCommands } from "./commands/tracker-commands.ts";
import { addUpkeepCommands } from "./commands/upkeep-commands.ts";
import { addWindowCommands } from "./commands/window-commands.ts";
import { addWorkerCommands } from "./commands/worker-commands.ts";

const GROUPS = [
  addRunCommands,
  addInspectCommands,
  addAccountCommands,
  addSteerCommands,
  addPlanCommands,
  addQueueCommands,
  addProjectCommands,
  addWindowCommands,
  addCodeCommands,
  addLoopCommands,
  addTrackerCommands,
  addPullCommands,
  addGateCommands,
  addOutboxCommands,
  addChatAgentCommands,
  addWorkerCommands,
  addUpkeepCommands,
  addServerCommands,
  addServiceCommands,
  addCompletionCommands,
];

/** Stops adding commands once it has the `wanted` one: the rest are needed only for help and suggestions. */
export function createProgram(wanted?: string): Command {
  const program = new Command("pawl")
    .description(manifest.description)
    .version(manifest.version)
    .option("--root <dir>", "work as if started in this folder")
    .option("--json", "print one JSON document on stdout")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see what it takes.")
    .exitOverride();
  for (const add of GROUPS) {
    add(program);
    if (program.commands.some((command) => command.name() === wanted)) break;
  }
  return program;
}
