import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findProgram } from "../../src/process/find-program.ts";
import { askWhoServes } from "../../src/remote/roster.ts";

/** A port on loopback that nothing listens on. */
export async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Temporal's development server, on loopback, with its state in a file. */
export class DevServer {
  readonly folder = mkdtempSync(join(tmpdir(), "pawl-temporal-"));
  port = 0;
  #child: ChildProcess | undefined;

  get address() {
    return `127.0.0.1:${this.port}`;
  }

  /** After a kill, it comes back on the same port with the same state. */
  async start(...flags: string[]) {
    const program = findProgram("temporal");
    if (program === undefined)
      throw new Error(
        "`temporal` is not on PATH. Get it with `micromamba create -p DIR -c conda-forge temporalio-cli`.",
      );
    this.port ||= await findFreePort();
    const args = [
      ...["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", `${this.port}`],
      ...["--db-filename", join(this.folder, "state.db")],
      ...["--dynamic-config-value", "frontend.enableServerVersionCheck=false", ...flags],
    ];
    const env = { HOME: this.folder, TEMPORAL_VERSION_CHECK_DISABLED: "1" };
    this.#child = spawn(program, args, { env, stdio: "ignore" });
    while (!(await this.#answers())) {
      if (this.#child.exitCode !== null) throw new Error(`Temporal exited with ${this.#child.exitCode}.`);
      await sleep(100);
    }
    return this;
  }

  async kill() {
    if (this.#child?.kill("SIGKILL")) await once(this.#child, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  }

  #answers() {
    const link = {
      address: this.address,
      namespace: "default",
      taskQueue: "none",
      remote: "",
      lostAfterMs: 0,
    };
    return askWhoServes(link).then(
      () => true,
      (error) => error.message.includes("standalone"),
    );
  }
}
