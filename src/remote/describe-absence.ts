import type { Link } from "./link.ts";

/** Says that no worker serves, and how to start one. */
export function describeAbsence({ address, taskQueue }: Link, label?: string): string {
  const command = `pawl worker --temporal ${address}${label === undefined ? "" : ` --label ${label}`}`;
  const who = label === undefined ? "No worker" : `No worker with the label ${label}`;
  return `${who} is serving ${taskQueue}. Start one in a clone of this repository: \`${command}\`.`;
}
