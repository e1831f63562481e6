import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, existsSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Mask } from "../../core/secrets.ts";
import { saveIfPossible } from "../files.ts";
import { processTable } from "../process-table.ts";
import { reap, sendSignal } from "../reap.ts";
import type { Watcher } from "../watcher.ts";
import { type Ending, type Job, type JobResult, jobFile, markerOf } from "./job.ts";
import { JobClock } from "./job-clock.ts";
import { LineBuffer } from "./line-buffer.ts";
import { OutputLog } from "./output-log.ts";

const TICK_MS = 50;
const LAST_READ_MS = 500;
const COMMAND_NOT_FOUND = 127;

export interface Surroundings {
  env: NodeJS.ProcessEnv;
  mask: Mask;
  /** When the supervisor started; none of its jobs is older. */
  started: number;
}

/** One job, from its spawn until the last of its processes is gone. */
export class SupervisedJob {
  readonly job: Job;
  readonly #surroundings: Surroundings;
  readonly #watcher: Watcher | undefined;
  readonly #clock: JobClock;
  readonly #log: OutputLog;
  readonly #buffers = { stdout: new LineBuffer(), stderr: new LineBuffer() };
  #end: (ending: Ending) => void = () => {};
  #group: number | undefined;
  #exit: { code: number | undefined } | undefined;
  #hasNews = false;

  constructor(job: Job, watcher: Watcher | undefined, surroundings: Surroundings) {
    this.job = job;
    this.#watcher = watcher;
    this.#surroundings = surroundings;
    this.#clock = new JobClock(job.limits);
    this.#log = new OutputLog(jobFile(job.folder, "output"));
  }

  stop(): void {
    this.#end("stopped");
  }

  async run(): Promise<JobResult> {
    const began = performance.now();
    const child = this.#spawn();
    const since = (child.pid && processTable.facts(child.pid)?.started) || this.#surroundings.started;
    const closed = new Promise((resolve) => child.on("close", resolve));
    const ending = await this.#awaitEnding(closed);
    // The code of a program that we ended ourselves says nothing.
    const exitCode = this.#exit?.code;

    await reap({ marker: markerOf(this.job.folder), since, group: this.#group });
    if (ending !== "exited") await Promise.race([closed, sleep(LAST_READ_MS)]);
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream]?.destroy();
      this.#take(this.#buffers[stream].flush(), stream);
    }
    return {
      ending,
      exitCode,
      durationMs: Math.round(performance.now() - began),
      outputDigest: this.#log.close(),
      tail: this.#log.tail,
      summary: this.#watcher?.summary(),
    };
  }

  #spawn(): ChildProcess {
    const { argv, cwd, env, folder, stdinFile } = this.job;
    const [program = "", ...args] = argv;
    const stdin = stdinFile === undefined ? "ignore" : openSync(stdinFile, "r");
    const child = spawn(program, args, {
      cwd,
      env: { ...this.#surroundings.env, ...env, PWD: cwd, [markerOf(folder)]: "1" },
      stdio: [stdin, "pipe", "pipe"],
      detached: true,
    });
    if (stdin !== "ignore") closeSync(stdin);
    this.#group = child.pid;

    child.on("exit", (code) => {
      this.#exit = { code: code ?? undefined };
    });
    child.on("error", (error) => {
      this.#exit = { code: COMMAND_NOT_FOUND };
      this.#take(`${error.message}\n`, "stderr");
    });
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream]?.on("data", (chunk: Buffer) => {
        const lines = this.#buffers[stream].push(chunk);
        // Part of a line, such as a progress bar, is a sign of life too.
        if (lines === "") this.#clock.noteProgress();
        this.#take(lines, stream);
      });
    }
    return child;
  }

  #take(lines: string, stream: "stdout" | "stderr"): void {
    if (lines === "") return;
    const masked = this.#surroundings.mask(lines);
    this.#log.append(masked);
    if (this.#watcher?.read(masked, stream) ?? true) this.#clock.noteProgress();
    this.#hasNews = true;
  }

  async #awaitEnding(closed: Promise<unknown>): Promise<Ending> {
    let lastTick = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      this.#tick(now - lastTick);
      lastTick = now;
    }, TICK_MS);
    const ending = await new Promise<Ending>((resolve) => {
      this.#end = resolve;
      closed.then(() => resolve("exited"));
    });
    clearInterval(timer);
    return ending;
  }

  #tick(elapsedMs: number): void {
    // The number of an empty group may be given to someone else.
    if (this.#group !== undefined && !sendSignal(-this.#group, 0)) this.#group = undefined;
    const phase = this.#exit === undefined ? (this.#watcher?.phase() ?? "working") : "finished";
    const ending = this.#clock.tick(elapsedMs, phase);
    if (ending !== undefined) this.#end(ending);
    if (existsSync(jobFile(this.job.folder, "stop"))) this.#end(phase === "finished" ? "grace" : "stopped");
    // Its repository was moved or deleted, so nobody can ask it to stop or take its result.
    if (!existsSync(jobFile(this.job.folder, "started"))) this.stop();
    if (this.#hasNews && this.#watcher !== undefined) {
      this.#hasNews = false;
      saveIfPossible(jobFile(this.job.folder, "progress"), this.#watcher.summary());
    }
  }
}
