// Usage: acp-bridge [--model NAME] [--resume ID] [--read-only] -- COMMAND
// Makes an ACP agent look like the others: the prompt on stdin, one JSON record a line on stdout.
import { spawn } from "node:child_process";
import { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { ndJsonStream } from "@agentclientprotocol/sdk";
import { print } from "./bridge-record.ts";
import { converse } from "./converse.ts";

const EXIT_WAIT_MS = 2_000;

const { values, positionals } = parseArgs({
  options: { model: { type: "string" }, resume: { type: "string" }, "read-only": { type: "boolean" } },
  allowPositionals: true,
});

text(process.stdin).then(bridge);

async function bridge(prompt: string): Promise<void> {
  const agent = spawn("sh", ["-c", positionals.join(" ")]);
  const exited = new Promise((resolve) => agent.on("close", resolve));
  // Relayed, not inherited, so that an agent that lingers does not hold the bridge's output open.
  agent.stderr.pipe(process.stderr);

  const stream = ndJsonStream(Writable.toWeb(agent.stdin), Readable.toWeb(agent.stdout));
  const { model, resume } = values;
  const ending = await converse(stream, { prompt, model, resume, readOnly: values["read-only"] === true });
  if (ending !== undefined) print(ending);

  // The end of its input tells the agent to save its conversation and leave.
  agent.stdin.end();
  await Promise.race([exited, sleep(EXIT_WAIT_MS)]);
  agent.kill();
  // With no record, the agent's own exit code and last words say what went wrong, as they do for any command.
  const exitCode = ending?.type === "result" ? 0 : agent.exitCode || 1;
  process.stdout.write("", () => process.exit(exitCode));
}
