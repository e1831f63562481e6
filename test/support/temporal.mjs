// Plain JavaScript, as the benchmark uses it too.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const LOG_CHARACTERS = 4000;
const MOST_STARTS = 3;

const SETTINGS = [
  "frontend.enableServerVersionCheck=false",
  // Tests make hundreds of task queues, and each partition costs the server writes.
  "matching.numTaskqueueReadPartitions=1",
  "matching.numTaskqueueWritePartitions=1",
];

/** A port on loopback that nothing listens on. */
export async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Temporal's development server, on loopback. */
export class DevServer {
  folder = mkdtempSync(join(tmpdir(), "pawl-temporal-"));
  port = 0;
  #child;
  #storage;

  /** A file is written with one connection and a sync each time, so a server that is never killed does without. */
  constructor({ inMemory = false } = {}) {
    this.#storage = inMemory ? [] : ["--db-filename", join(this.folder, "state.db")];
  }

  get address() {
    return `127.0.0.1:${this.port}`;
  }

  /** After a kill, it comes back on the same port with the same state. */
  async start(...flags) {
    this.port ||= await findFreePort();
    const args = [
      ...["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", `${this.port}`],
      ...this.#storage,
      ...SETTINGS.flatMap((setting) => ["--dynamic-config-value", setting]),
      ...flags,
    ];
    const env = { PATH: process.env.PATH, HOME: this.folder, TEMPORAL_VERSION_CHECK_DISABLED: "1" };
    for (let tries = 1; !(await this.#launch(args, env)); tries++)
      if (tries === MOST_STARTS || this.#child.killed) throw new Error("Temporal does not start.");
    while (!(await this.#answers())) await sleep(100);
    return this;
  }

  async kill() {
    if (this.#child?.pid !== undefined && this.#child.kill("SIGKILL")) await once(this.#child, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** It answers before all of its services are up, and may still exit. Only its banner says that all are. */
  async #launch(args, env) {
    const child = spawn("temporal", args, { env, stdio: ["ignore", "pipe", "pipe"] });
    this.#child = child;
    await once(child, "spawn").catch((cause) => {
      throw new Error("`temporal` is not on PATH. conda-forge has it, as temporalio-cli.", { cause });
    });
    let log = "";
    child.stderr.on("data", (text) => {
      log = `${log}${text}`.slice(-LOG_CHARACTERS);
    });
    return new Promise((resolve) => {
      child.stdout.on("data", (text) => `${text}`.includes(`:${this.port}`) && resolve(true));
      child.on("close", (code) => {
        if (code !== null) console.error(`Temporal exited with ${code}:\n${log}`);
        resolve(false);
      });
    });
  }

  async #answers() {
    const { Connection } = await import("@temporalio/client");
    const connection = Connection.lazy({ address: this.address, interceptors: [] });
    const request = { namespace: "default", taskQueue: { name: "any" } };
    const answer = await connection.workflowService.describeTaskQueue(request).catch(() => undefined);
    await connection.close();
    return answer !== undefined;
  }
}
