import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import { shellQuote } from "../core/shell.ts";
import { identify, type ProcessIdentity } from "./process-table.ts";
import { reapPatiently } from "./reap.ts";

export interface ProgramResult {
  exitCode: number;
  stdout: string;
  stderr: string;
}

export interface ProgramOptions {
  env?: Record<string, string>;
  /** Text with no NUL in it. */
  input?: string;
}

const MOST_SHELLS = 8;
const PATIENCE_MS = 10_000;

/**
 * A long-lived `sh` that starts short programs for us. Node blocks for milliseconds on each fork,
 * and longer as it grows; a small shell does the same in a fraction of that, off our thread.
 */
class Shell {
  isAlive = true;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #end = `\n${randomUUID()}`;
  #fail: (error: Error) => void = () => {};

  constructor() {
    const env = { ...process.env, [markerOf(identify(process.pid))]: "1" };
    // In a group of its own, so that Ctrl-C does not cut a git command short.
    this.#child = spawn("/bin/sh", [], { cwd: "/", detached: true, env });
    const die = (): void => {
      this.isAlive = false;
      this.#fail(new Error("The shell that runs git was ended from outside."));
    };
    this.#child.on("error", die).on("exit", die).stdin.on("error", die);
    this.#child.unref();
  }

  async run(command: string): Promise<ProgramResult> {
    const { stdin, stdout, stderr } = this.#child;
    stdin.write(`${command}; printf '%03d%s' $? '${this.#end}'; printf %s '${this.#end}' >&2\n`);
    const [output, errors] = await new Promise<[string, string]>((resolve, reject) => {
      this.#fail = reject;
      Promise.all([this.#readAnswer(stdout as Socket), this.#readAnswer(stderr as Socket)]).then(resolve);
    });
    return { exitCode: Number(output.slice(-3)), stdout: output.slice(0, -3), stderr: errors };
  }

  /** The stream keeps this process alive only while an answer is due. */
  #readAnswer(stream: Socket): Promise<string> {
    return new Promise((resolve) => {
      const chunks: string[] = [];
      let tail = "";
      const take = (chunk: string): void => {
        chunks.push(chunk);
        tail = (tail + chunk).slice(-this.#end.length);
        if (tail !== this.#end) return;
        stream.off("data", take).unref();
        resolve(chunks.join("").slice(0, -this.#end.length));
      };
      stream.setEncoding("utf8").on("data", take).ref();
    });
  }
}

const idle: Shell[] = [];
const waiting: (() => void)[] = [];
let busy = 0;

/** Runs a short, trusted program to its end. Agents and checks go through the supervisor instead. */
export async function runProgram(
  argv: string[],
  { env = {}, input }: ProgramOptions = {},
): Promise<ProgramResult> {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${shellQuote(value)}`);
  const program = [...assignments, ...argv.map(shellQuote)].join(" ");
  const command =
    input === undefined ? `${program} </dev/null` : `printf %s ${shellQuote(input)} | ${program}`;

  while (busy >= MOST_SHELLS) await new Promise<void>((resolve) => waiting.push(resolve));
  busy++;
  const rested = idle.pop();
  const shell = rested?.isAlive ? rested : new Shell();
  try {
    return await shell.run(command);
  } finally {
    busy--;
    idle.push(shell);
    waiting.shift()?.();
  }
}

/** Sees out the programs that a dead runner had under way. */
export function settleProgramsOf(runner: ProcessIdentity): Promise<void> {
  return reapPatiently({ marker: markerOf(runner), since: runner.started }, PATIENCE_MS);
}

function markerOf({ pid, started }: ProcessIdentity): string {
  return `PAWL_RUNNER_${pid}_${started}`;
}
