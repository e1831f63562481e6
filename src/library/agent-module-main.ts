// Usage: node agent-module.js MODULE
// The agent command that calls a library user's `Agent`.
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { addToReport } from "../agents/add-to-report.ts";
import type { Agent } from "./api.d.ts";

async function main(file: string): Promise<void> {
  const { PAWL_TASK_ID = "", PAWL_ATTEMPT, PAWL_ACTION = "", PAWL_MODEL } = process.env;
  const { default: agent }: { default?: Agent } = await import(pathToFileURL(file).href);
  if (typeof agent !== "function") throw new Error(`The default export of ${file} is not a function.`);

  const report = await agent({
    workspace: process.cwd(),
    prompt: await text(process.stdin),
    task: PAWL_TASK_ID,
    number: Number(PAWL_ATTEMPT),
    action: PAWL_ACTION,
    model: PAWL_MODEL || undefined,
    checkpoint: (checkpoint) => addToReport({ checkpoint }),
  });
  if (report) addToReport({ ...report });
}

// A connection that the module left open must not pass for an agent that hangs.
main(process.argv[2] ?? "").then(
  () => process.stdout.write("", () => process.exit()),
  (error: unknown) => {
    console.error(error);
    process.exit(1);
  },
);
