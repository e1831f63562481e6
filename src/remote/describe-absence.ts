import type { Link } from "./link.ts";

/** Says that no worker serves, and how to start one. */
export function describeAbsence({ address, taskQueue, remote, namespace }: Link, label?: string): string {
  const words = [
    namespace !== "default" && `TEMPORAL_NAMESPACE=${namespace}`,
    `pawl worker --temporal ${address} --task-queue ${taskQueue}`,
    remote !== "origin" && `--git-remote ${remote}`,
    label !== undefined && `--label ${label}`,
  ];
  const who = label === undefined ? "No worker" : `No worker with the label ${label}`;
  return `${who} is serving ${taskQueue}. Start one in a clone of this repository: \`${words.filter(Boolean).join(" ")}\`.`;
}
