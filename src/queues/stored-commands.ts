import type { Check } from "../core/contract.ts";
import { InputError } from "../core/errors.ts";
import { createMask } from "../core/secrets.ts";

/** The journal masks secrets, so a command that holds one would come back from it as another command. */
export function refuseSecretsIn(commands: (string | undefined)[]): void {
  const mask = createMask(process.env);
  for (const command of commands) {
    if (command === undefined || mask(command) === command) continue;
    const name = /\[masked ([^\]]+)\]/.exec(mask(command))?.[1];
    throw new InputError({
      message: `\`${mask(command)}\` holds the value of ${name}. A task's commands are stored, and secrets are not.`,
      fix: `Have the command read $${name} when it runs: write that in the value's place, inside single quotes.`,
    });
  }
}

/** The `--check` flags of a task. */
export function readChecks(commands: string[] = []): Check[] {
  refuseSecretsIn(commands);
  return commands.map((command) => ({ command }));
}
