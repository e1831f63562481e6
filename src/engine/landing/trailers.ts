import type { TaskRecord } from "../state/task-record.ts";

export function runTrailer(run: string): string {
  return `Pawl-Run: ${run}`;
}

/** They let git alone say which tasks are done. */
export function trailersFor(run: string, { id, digest }: TaskRecord, attemptId: string): string {
  return [runTrailer(run), `Pawl-Task: ${id}`, `Pawl-Attempt: ${attemptId}`, `Pawl-Contract: ${digest}`].join(
    "\n",
  );
}

/** The contracts that a commit fulfils: one, or several once a person has squashed commits. */
export function contractsIn(message: string): string[] {
  return [...message.matchAll(/^\s*Pawl-Contract: (\S+)\s*$/gm)].map(([, digest = ""]) => digest);
}
