import { setTimeout as sleep } from "node:timers/promises";
import { startDetached } from "../app/detached/start-detached.ts";
import { SILENT_HOST } from "../app/host.ts";
import { Session } from "../app/session.ts";
import { SECOND } from "../core/duration.ts";
import { invoke, type Operation } from "../operations/operation.ts";
import type { Tool } from "./tools.ts";

export interface McpSettings {
  folder: string;
  /** The operator's flags, for each tool that starts work. */
  flags: Record<string, unknown>;
}

// Stdout carries the protocol, and whatever would report progress runs detached.
export function callAtOnce(operation: Operation, input: unknown, folder: string): Promise<unknown> {
  return invoke(operation, input, folder, SILENT_HOST);
}

/** The work outlives the chat. This returns its result only if that comes within the wait. */
export async function callDetached(
  tool: Tool,
  given: Record<string, unknown>,
  { folder, flags }: McpSettings,
  waitSeconds: number,
): Promise<unknown> {
  const session = new Session(folder);
  let input: unknown;
  try {
    input = { ...(tool.recallFlags?.(session, given) ?? flags), ...given, ...tool.fixed };
  } finally {
    session.close();
  }
  const start = await startDetached(session, { operation: tool.operation, input });
  if (start.state === "done") return start;

  const running = { state: "running", run: start.run, log: start.log };
  return Promise.race([
    start.ended.then((output) => ({ state: "done", output })),
    sleep(waitSeconds * SECOND, running, { ref: false }),
  ]);
}
