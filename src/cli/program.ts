import type { Command } from "commander";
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
import { createRootCommand } from "./root-command.ts";

const UPKEEP = "Set up and look after a repository:";

/** In the order of `pawl --help`. The first group is all that `pawl run` needs. */
const GROUPS: [heading: string, adders: ((program: Command) => void)[]][] = [
  [
    "Run a plan:",
    [
      addRunCommands,
      addInspectCommands,
      addAccountCommands,
      addSteerCommands,
      addPlanCommands,
      addGateCommands,
    ],
  ],
  [UPKEEP, [addUpkeepCommands]],
  ["Queues and projects:", [addQueueCommands, addCodeCommands, addProjectCommands]],
  ["Scheduled and long work:", [addLoopCommands, addTrackerCommands, addWindowCommands]],
  ["Pull requests, notices and agents:", [addPullCommands, addOutboxCommands, addChatAgentCommands]],
  ["Server, dashboard and workers:", [addServerCommands, addServiceCommands, addWorkerCommands]],
  [UPKEEP, [addCompletionCommands]],
];

/** Stops adding commands once it has the `wanted` one: the rest are needed only for help and suggestions. */
export function createProgram(wanted?: string): Command {
  const program = createRootCommand();
  for (const [heading, adders] of GROUPS) {
    program.commandsGroup(heading);
    for (const add of adders) {
      add(program);
      if (program.commands.some((command) => command.name() === wanted)) return program;
    }
  }
  return program.helpCommand("help [command]", "show what a command takes, with an example");
}
