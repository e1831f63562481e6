import { setTimeout as sleep } from "node:timers/promises";
import { startDetached } from "../app/detached/start-detached.ts";
import { SILENT_HOST } from "../app/host.ts";
import { respellRun } from "../app/runs/locate-plan.ts";
import { Session } from "../app/session.ts";
import { SECOND } from "../core/duration.ts";
import { invoke, type Operation } from "../operations/operation.ts";
import type { Tool } from "./tools.ts";

type Input = Record<string, unknown>;

export interface McpSettings {
  folder: string;
  /** The operator's flags, for each tool that starts work. */
  flags: Record<string, unknown>;
}

// Stdout carries the protocol, and whatever would report progress runs detached.
export async function callAtOnce(
  tool: Tool,
  operation: Operation,
  given: Input,
  folder: string,
): Promise<unknown> {
  return invoke(operation, inputOf(tool, given, folder), folder, SILENT_HOST);
}

/** The work outlives the chat. This returns its result only if that comes within the wait. */
export async function callDetached(
  tool: Tool,
  given: Input,
  { folder, flags }: McpSettings,
  waitSeconds: number,
): Promise<unknown> {
  const session = new Session(folder);
  let input: unknown;
  try {
    input = { ...(tool.recallFlags?.(session, given) ?? flags), ...inputOf(tool, given, folder) };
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

/** As on the command line, any path to a plan names its run. */
function inputOf({ fixed }: Tool, given: Input, folder: string): Input {
  return { ...given, ...(typeof given.run === "string" && { run: respellRun(folder, given.run) }), ...fixed };
}
