import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "../core/errors.ts";
import { processTable } from "./process-table.ts";

const POLITE_WAIT_MS = 2000;
const FORCED_WAIT_MS = 2000;
const POLL_MS = 10;

interface Offspring {
  /** The name of an environment variable that they all inherit. */
  marker: string;
  /** None of them started before this. */
  since: number;
  /** Their process group, while it is known to be theirs. */
  group?: number;
}

/** Returns whether anything received the signal. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    if (hasCode(error, "ESRCH", "EPERM")) return false;
    throw error;
  }
}

/** Ends a process group and the descendants that left it: SIGTERM first, then SIGKILL. */
export async function reap({ marker, since, group }: Offspring): Promise<void> {
  const asked = new Set<number>();
  const began = performance.now();
  let hasGroup = group !== undefined && sendSignal(-group, "SIGTERM");

  for (let scan = 0; performance.now() - began < POLITE_WAIT_MS + FORCED_WAIT_MS; scan++) {
    const { marked, hidden } = findMarked(marker, since);
    const isPolite = performance.now() - began < POLITE_WAIT_MS;
    if (hasGroup && group !== undefined && (marked.length === 0 || !isPolite)) {
      // What is left of the group dropped the marker, or is dead and only waits to be collected.
      sendSignal(-group, "SIGKILL");
      hasGroup = false;
    }
    // A process shows no environment while it forks or execs, so look once more.
    if (marked.length === 0 && (!hidden || scan > 0)) return;

    for (const pid of marked.filter((each) => !isPolite || !asked.has(each))) {
      sendSignal(pid, isPolite ? "SIGTERM" : "SIGKILL");
      asked.add(pid);
    }
    await sleep(marked.length === 0 ? 1 : POLL_MS);
  }
}

/** Gives them some time to end by themselves, then reaps what is left. */
export async function reapPatiently(offspring: Offspring, patienceMs: number): Promise<void> {
  const deadline = performance.now() + patienceMs;
  while (findMarked(offspring.marker, offspring.since).marked.length > 0 && performance.now() < deadline) {
    await sleep(POLL_MS);
  }
  await reap(offspring);
}

function findMarked(marker: string, since: number): { marked: number[]; hidden: boolean } {
  const marked: number[] = [];
  let hidden = false;
  for (const pid of processTable.listSince(since)) {
    const environment = processTable.environment(pid);
    if (environment.includes(`${marker}=`)) marked.push(pid);
    hidden ||= environment === "";
  }
  return { marked, hidden };
}
