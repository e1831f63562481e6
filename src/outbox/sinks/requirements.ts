import type { Environment } from "../../core/secrets.ts";

export const NO_TARGET = "it has no target";

/** A token goes into a header or a path, which a space or a line break would leave. */
export function findBadVariable(environment: Environment, name: string | undefined): string | undefined {
  if (name === undefined) return undefined;
  const value = environment[name];
  if (!value) return `${name} is not set`;
  return /^[!-~]+$/.test(value)
    ? undefined
    : `${name} holds a space, a line break or a character outside ASCII`;
}
