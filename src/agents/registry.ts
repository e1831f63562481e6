import { InputError } from "../core/errors.ts";
import { findProgram } from "../process/find-program.ts";
import type { AgentTraits } from "./adapter.ts";
import { ADAPTERS, adapterOf, streamAdapterOf } from "./adapters/index.ts";
import type { AgentChoice } from "./types.ts";

interface InstalledAgent {
  name: string;
  path: string;
}

export const AGENT_NAMES: string[] = [...ADAPTERS.keys()];

const PROGRAM_NAMES = AGENT_NAMES.filter((name) => adapterOf({ name }).program !== undefined);

/** The streams that an agent command may print. */
const FORMATS: string[] = ["text", ...PROGRAM_NAMES];

/** The known agents on PATH, most preferred first. None of them is run. */
export function installedAgents(): InstalledAgent[] {
  return [...ADAPTERS].flatMap(([name, { program }]) => {
    const path = program === undefined ? undefined : findProgram(program.name);
    return path === undefined ? [] : [{ name, path }];
  });
}

/** Checks that a choice can be run. With no choice, takes the first agent that is installed. */
export function resolveAgent(choice: AgentChoice | undefined): AgentChoice {
  if (choice === undefined) return firstInstalled();
  const { program } = adapterOf(vetAgent(choice));
  if (program !== undefined && findProgram(program.name) === undefined) {
    throw new InputError({
      message: `The agent ${choice.name} is not installed: \`${program.name}\` is not on PATH.`,
      fix: `Install it with \`${program.install}\`, or choose another with --agent.`,
    });
  }
  return choice;
}

/** Checks that a choice makes sense, wherever it is to run. */
export function vetAgent(choice: AgentChoice): AgentChoice {
  if (adapterOf(choice).program === undefined) return resolveCommand(choice);
  if (choice.command === undefined && choice.format === undefined) return choice;
  throw new InputError({
    message: `The agent ${choice.name} takes no command or format.`,
    fix: "Use either --agent, or --agent-command with --agent-format.",
  });
}

export function traitsOf(choice: AgentChoice): AgentTraits {
  const { reportsCost, reportsTokens } = streamAdapterOf(choice).traits;
  return { ...adapterOf(choice).traits, reportsCost, reportsTokens };
}

function firstInstalled(): AgentChoice {
  const [first] = installedAgents();
  if (first !== undefined) return { name: first.name };
  throw new InputError({
    message: "No coding agent is installed.",
    fix: `Install one of ${PROGRAM_NAMES.join(", ")}, or pass your own with --agent-command.`,
  });
}

function resolveCommand(choice: AgentChoice): AgentChoice {
  if (choice.command === undefined || choice.command.trim() === "") {
    throw new InputError({
      message: `The agent "${choice.name}" needs a command to run.`,
      fix: "Pass it with --agent-command.",
    });
  }
  if (choice.format !== undefined && !FORMATS.includes(choice.format)) {
    throw new InputError({
      message: `There is no agent format named "${choice.format}".`,
      fix: `Pass one of ${FORMATS.join(", ")} to --agent-format.`,
    });
  }
  return choice;
}
