// Usage: time-faces PAWL, in a filled repository. Prints the milliseconds of each call through each face, as JSON.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { findServer } from "../../src/app/server/server-address.ts";
import { Session } from "../../src/app/session.ts";
import { driverLockFile } from "../../src/app/windows/driver-state.ts";
import { runLockFile } from "../../src/config/places.ts";
import { findRun } from "../../src/engine/store/run-queries.ts";
import { tryLock } from "../../src/journal/lock.ts";
import { TOOLS } from "../../src/mcp/tools.ts";
import { listOperations } from "../../src/operations/registry.ts";
import { readLiveness } from "../../src/windows/liveness/liveness-store.ts";
import { findWindowRecord } from "../../src/windows/store/window-queries.ts";
import { listCalls, UNTIMED } from "./calls.ts";

const TOKEN = "bench-token";
const BAD_INPUT = 2;
const TOO_LONG_TO_REPEAT_MS = 500;

const pawl = process.argv[2];
const { journal, places } = new Session(".");
const run = findRun(journal).id;
const seq = journal.read(run).find(({ event }) => event.type === "check.ran")?.seq;
const calls = listCalls({ run, seq });
const times: Record<string, number> = {};

/** The best of a few rounds, since noise only adds, and the first fills caches. A refusal is no figure. */
async function time(name: string, rounds: number, act: () => Promise<string | false>): Promise<void> {
  for (let round = 0; round < rounds; round++) {
    const began = performance.now();
    const refusal = await act();
    times[name] = Math.min(performance.now() - began, times[name] ?? Infinity);
    if (refusal !== false) throw new Error(`${name} was refused: ${refusal}`);
    if (times[name] > TOO_LONG_TO_REPEAT_MS) return;
  }
}

async function timeCommands(): Promise<void> {
  for (const [, , command] of calls.filter((call) => call[2] !== undefined)) {
    await time(`pawl ${command}`, 2, async () => {
      const { status, stderr } = spawnSync("node", [pawl, ...command.split(" ")], { maxBuffer: 2 ** 30 });
      return (status === BAD_INPUT || `${stderr}`.startsWith("pawl: ")) && `${stderr}`;
    });
  }
}

async function timeRequests(): Promise<void> {
  const env = { ...process.env, PAWL_TOKEN: TOKEN };
  const server = spawn("node", [pawl, "serve"], { env, stdio: "ignore" });
  const exited = once(server, "exit");
  try {
    while (findServer(places) === undefined && server.exitCode === null) await sleep(20);
    const url = findServer(places)?.url;
    const headers = { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json" };
    for (const [operation, input = {}] of calls) {
      await time(`HTTP ${operation}${input.all ? " all" : ""}`, 3, async () => {
        const request = { method: "POST", headers, body: JSON.stringify(input) };
        const response = await fetch(`${url}/api/${operation}`, request);
        const text = await response.text();
        return !response.ok && text;
      });
    }
  } finally {
    server.kill();
    await exited;
  }
}

async function timeTools(): Promise<void> {
  const client = new Client({ name: "bench", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command: "node", args: [pawl, "mcp"], env: process.env }));
  try {
    for (const { name, operation } of TOOLS) {
      const call = calls.find((each) => each[0] === operation);
      if (call === undefined) continue;
      await time(`MCP ${name}`, 3, async () => {
        const { isError = false, content } = await client.callTool({ name, arguments: call[1] ?? {} });
        return isError && JSON.stringify(content);
      });
    }
  } finally {
    await client.close();
  }
}

const known = [...UNTIMED, ...calls.map(([operation]) => operation)];
const missed = (await listOperations()).filter(({ name, readOnly }) => readOnly && !known.includes(name));
if (missed.length > 0) throw new Error(`Add to bench/faces/calls.ts: ${missed.map(({ name }) => name)}`);

// Or the server would start a driver and the window's run, whose work would be timed too.
const window = findWindowRecord(journal).id;
const locks = [driverLockFile(places, window), runLockFile(places, readLiveness(journal, window).run)].map(
  tryLock,
);
await timeCommands();
await timeRequests();
await timeTools();
for (const lock of locks) lock?.release();
console.log(JSON.stringify(times));
