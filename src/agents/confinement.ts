import { InputError } from "../core/errors.ts";
import { probe, sandboxAvailable } from "../process/sandbox.ts";
import { adapterOf } from "./adapters/index.ts";
import type { AgentChoice, Confinement } from "./types.ts";

const DESCRIPTIONS: Record<Confinement, string> = {
  "own-sandbox": "the agent's own sandbox; it writes only to its workspace and the package stores",
  "pawl-sandbox": "bubblewrap; the agent writes only to its workspace, its own state and the package stores",
  restricted:
    "no sandbox; the agent may edit, and run only the checks and read-only git, which stops accidents and not a hostile agent",
  unconfined: "none; the agent may run anything that you can",
};

const ownSandboxes = new Map<string, Promise<boolean>>();

/** The strongest confinement that works on this machine. */
export async function chooseConfinement(
  choice: AgentChoice,
  { unconfined }: { unconfined: boolean },
): Promise<Confinement> {
  // Pawl cannot know what the user's own command needs to write.
  if (unconfined || choice.name === "command") return "unconfined";
  if (await ownSandboxWorks(choice)) return "own-sandbox";
  if (await sandboxAvailable()) return "pawl-sandbox";
  if (adapterOf(choice).restrictable) return "restricted";
  throw cannotRestrict(choice);
}

export function describeConfinement(confinement: Confinement): string {
  return DESCRIPTIONS[confinement];
}

export function cannotRestrict({ name }: AgentChoice): InputError {
  return new InputError({
    message: `No sandbox works on this machine, and ${name} cannot be held to a list of commands.`,
    fix: "Install bubblewrap (Linux), choose another agent, or pass --unconfined to let it run anything.",
  });
}

function ownSandboxWorks(choice: AgentChoice): Promise<boolean> {
  const command = adapterOf(choice).ownSandboxProbe?.();
  if (command === undefined) return Promise.resolve(false);
  const works = ownSandboxes.get(choice.name) ?? probe(command);
  ownSandboxes.set(choice.name, works);
  return works;
}
