import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { identify, type ProcessIdentity } from "../process-table.ts";
import { adoptJob, stoppingOnAbort } from "./adopt-job.ts";
import { type Job, type JobResult, type Ticket, ticketFile } from "./job.ts";
import type { Reply } from "./serve-jobs.ts";

interface Connection {
  child: ChildProcess;
  identity: ProcessIdentity;
  exited: Promise<unknown>;
  /** By job folder. Called with nothing when the supervisor dies. */
  waiting: Map<string, (reply?: Reply) => void>;
}

/** The runner's handle on its supervisor: one process for all jobs, which outlives a killed runner. */
export class Supervisor {
  readonly #program: string;
  readonly #env: NodeJS.ProcessEnv;
  #connection: Connection;
  #isClosed = false;

  constructor(program: string, env: NodeJS.ProcessEnv) {
    this.#program = program;
    this.#env = env;
    this.#connection = this.#connect();
  }

  async run<Summary>(job: Job, signal?: AbortSignal): Promise<JobResult<Summary>> {
    if (signal?.aborted || this.#isClosed) return { ending: "stopped", durationMs: 0, tail: "" };
    if (!this.#connection.child.connected) this.#connection = this.#connect();
    const { child, identity, waiting } = this.#connection;

    mkdirSync(job.folder, { recursive: true });
    const ticket: Ticket = { supervisor: identity };
    writeFileSync(ticketFile(job.folder, identity.pid), JSON.stringify(ticket));
    const replied = new Promise<Reply | undefined>((resolve) => waiting.set(job.folder, resolve));
    // A failed send is followed by the supervisor's exit, which settles the job.
    child.send(job, () => {});
    const reply = await stoppingOnAbort(job.folder, signal, () => replied);
    waiting.delete(job.folder);

    if (reply === undefined) {
      return (await adoptJob<Summary>(job.folder)) ?? { ending: "lost", durationMs: 0, tail: "" };
    }
    if ("error" in reply) throw new Error(`Could not start ${job.argv[0]}: ${reply.error}`);
    return reply.result as JobResult<Summary>;
  }

  /** Ends the supervisor, and any job that it still has. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const { child, exited } = this.#connection;
    child.kill("SIGTERM");
    await exited;
  }

  #connect(): Connection {
    const child = spawn(process.execPath, [this.#program], {
      cwd: "/",
      env: this.#env,
      detached: true,
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const waiting: Connection["waiting"] = new Map();
    child.on("message", (reply: Reply) => waiting.get(reply.folder)?.(reply));
    const exited = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
    exited.then(() => {
      for (const settle of waiting.values()) settle();
    });
    return { child, identity: identify(child.pid ?? 0), exited, waiting };
  }
}
