import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createMutex } from "../core/mutex.ts";
import { inheritedEnvironment } from "./environment.ts";
import { identify, type ProcessIdentity } from "./process-table.ts";
import { reapPatiently } from "./reap.ts";

const PATIENCE_MS = 10_000;
const LONGEST_IDLE_MS = 5000;
const COMPLAINT_KEPT = 2000;

interface Question {
  end: string;
  chunks: string[];
  tail: string;
  resolve(answer: string): void;
  reject(error: Error): void;
}

/**
 * A long-lived program that answers one request at a time. It starts on first use, and again after it has
 * died. It keeps this process alive only while an answer is due. It exits when this process does, or when it has
 * been idle for a while, so that a server does not collect one for each request.
 */
export class Coprocess {
  readonly #argv: string[];
  readonly #env: Record<string, string>;
  readonly #inTurn = createMutex();
  #child: ChildProcessWithoutNullStreams | undefined;
  #question: Question | undefined;
  #complaint = "";
  #idle: NodeJS.Timeout | undefined;

  constructor(argv: string[], env: Record<string, string> = {}) {
    this.#argv = argv;
    this.#env = env;
  }

  /** Returns what the program prints up to `end`. Rejects with its complaint if it exits first. */
  ask(request: string, end: string): Promise<string> {
    return this.#inTurn(async () => {
      clearTimeout(this.#idle);
      this.#child ??= this.#start();
      const child = this.#child;
      this.#complaint = "";
      child.ref();
      child.stdin.write(request);
      return new Promise<string>((resolve, reject) => {
        this.#question = { end, chunks: [], tail: "", resolve, reject };
      }).finally(() => {
        child.unref();
        this.#idle = setTimeout(() => this.#retire(), LONGEST_IDLE_MS).unref();
      });
    });
  }

  #retire(): void {
    this.#child?.stdin.end();
    this.#child = undefined;
  }

  #start(): ChildProcessWithoutNullStreams {
    const [program = "", ...args] = this.#argv;
    const env = { ...inheritedEnvironment(), ...this.#env, [markerOf(identify(process.pid))]: "1" };
    // In a group of its own, so that Ctrl-C does not cut a git command short.
    const child = spawn(program, args, { cwd: "/", detached: true, env });
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => this.#take(chunk));
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      this.#complaint = (this.#complaint + chunk).slice(-COMPLAINT_KEPT);
    });
    const streams = [child.stdout, child.stderr] as Socket[];
    for (const stream of streams) stream.unref();

    // Its end is reported on "close", once its last words have been read.
    child.stdin.on("error", () => {});
    child.on("error", (error) => {
      this.#complaint = error.message;
    });
    child.on("exit", () => {
      for (const stream of streams) stream.ref();
    });
    child.on("close", () => {
      if (this.#child !== child) return;
      this.#child = undefined;
      this.#question?.reject(new Error(this.#complaint.trim() || `${program} was ended from outside.`));
    });
    return child;
  }

  #take(chunk: string): void {
    const question = this.#question;
    if (question === undefined) return;
    question.chunks.push(chunk);
    question.tail = (question.tail + chunk).slice(-question.end.length);
    if (question.tail !== question.end) return;
    this.#question = undefined;
    question.resolve(question.chunks.join("").slice(0, -question.end.length));
  }
}

/** Sees out the programs that a dead runner had under way. */
export function settleProgramsOf(runner: ProcessIdentity): Promise<void> {
  return reapPatiently({ marker: markerOf(runner), since: runner.started }, PATIENCE_MS);
}

function markerOf({ pid, started }: ProcessIdentity): string {
  return `PAWL_RUNNER_${pid}_${started}`;
}
