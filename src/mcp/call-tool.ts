import { setTimeout as sleep } from "node:timers/promises";
import { startDetached } from "../app/detached/start-detached.ts";
import type { Host } from "../app/host.ts";
import { Session } from "../app/session.ts";
import { SECOND } from "../core/duration.ts";
import { invoke, type Operation } from "../operations/operation.ts";

// Stdout carries the protocol, and whatever would report progress runs detached.
const SILENT_HOST: Host = {
  notify() {},
  async stream() {},
  onEvent() {},
  onRun() {},
  catchInterrupt: () => new AbortController().signal,
};

export function callAtOnce(operation: Operation, input: unknown, folder: string): Promise<unknown> {
  return invoke(operation, input, folder, SILENT_HOST);
}

/** The work outlives the chat. This returns its result only if that comes within the wait. */
export async function callDetached(
  { name }: Operation,
  input: unknown,
  folder: string,
  waitSeconds: number,
): Promise<unknown> {
  const start = await startDetached(new Session(folder), { operation: name, input });
  if (start.state === "done") return start;

  const running = { state: "running", run: start.run, log: start.log };
  return Promise.race([
    start.ended.then((output) => ({ state: "done", output })),
    sleep(waitSeconds * SECOND, running, { ref: false }),
  ]);
}
