import { randomUUID } from "node:crypto";
import { shellQuote } from "../core/shell.ts";
import { Coprocess } from "./coprocess.ts";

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
const [SEPARATOR, END] = [randomUUID(), randomUUID()];

// Node blocks for milliseconds on each fork, and longer as it grows. A small shell that stays
// up does the same in a fraction of that, off our thread.
const idle = Array.from({ length: MOST_SHELLS }, () => new Coprocess(["/bin/sh"]));
const waiting: ((shell: Coprocess) => void)[] = [];

/** Runs a short, trusted program to its end. Agents and checks go through the supervisor instead. */
export async function runProgram(
  argv: string[],
  { env = {}, input }: ProgramOptions = {},
): Promise<ProgramResult> {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${shellQuote(value)}`);
  const program = `${[...assignments, ...argv.map(shellQuote)].join(" ")} 2>&1 >&3 3>&-`;
  const command =
    input === undefined ? `${program} </dev/null` : `printf %s ${shellQuote(input)} | ${program}`;
  // The program's output passes straight through; its exit code and its errors follow.
  const request = `{ errors=$(${command}); } 3>&1; printf '${SEPARATOR}%d${SEPARATOR}%s${END}' $? "$errors"\n`;

  const shell = idle.pop() ?? (await new Promise<Coprocess>((resolve) => waiting.push(resolve)));
  try {
    const [stdout = "", exitCode, stderr = ""] = (await shell.ask(request, END)).split(SEPARATOR);
    return { exitCode: Number(exitCode), stdout, stderr };
  } finally {
    const next = waiting.shift();
    if (next === undefined) idle.push(shell);
    else next(shell);
  }
}
