import { messageOf } from "../core/errors.ts";
import { Coprocess } from "../process/coprocess.ts";
import { type ProgramOptions, type ProgramResult, runProgram } from "../process/launcher.ts";

// Pawl runs hooks itself, at known points, and leaves housekeeping and daemons to the user's git.
const PLUMBING_SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "gc.auto=0",
  "maintenance.auto=false",
];

const PLUMBING_ENV = { LC_ALL: "C", GIT_TERMINAL_PROMPT: "0" };

export function asConfigArgs(settings: string[]): string[] {
  return settings.flatMap((setting) => ["-c", setting]);
}

export class GitError extends Error {
  constructor(args: string[], { exitCode, stderr }: ProgramResult) {
    const command = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
    super(`git ${command} failed: ${stderr.trim() || `exit code ${exitCode}`}`);
  }
}

/** Runs git in one place. */
export class Git {
  readonly #prefix: string[];
  readonly #servers = new Map<string, Coprocess>();

  constructor(folder: string, options: string[] = asConfigArgs(PLUMBING_SETTINGS)) {
    this.#prefix = ["git", "-C", folder, ...options];
  }

  /** The same git, with more options before each command. */
  with(options: string[]): Git {
    return new Git(".", [...this.#prefix.slice(1), ...options]);
  }

  attempt(args: string[], { env, input }: ProgramOptions = {}): Promise<ProgramResult> {
    return runProgram([...this.#prefix, ...args], {
      env: { ...PLUMBING_ENV, ...env },
      input,
    });
  }

  /** Puts a request to a git command that stays up and reads requests, which spares a start for each one. */
  async request(args: string[], input: string, end: string): Promise<string> {
    const key = args.join(" ");
    const server = this.#servers.get(key) ?? new Coprocess([...this.#prefix, ...args], PLUMBING_ENV);
    this.#servers.set(key, server);
    return server.ask(input, end).catch((error: unknown) => {
      throw new GitError(args, { exitCode: 1, stdout: "", stderr: messageOf(error) });
    });
  }

  /** The whole output. Throws unless git succeeds. */
  async text(args: string[], options?: ProgramOptions): Promise<string> {
    const result = await this.attempt(args, options);
    if (result.exitCode !== 0) throw new GitError(args, result);
    return result.stdout;
  }

  /** The output of a command that prints one value. */
  async line(args: string[], options?: ProgramOptions): Promise<string> {
    return (await this.text(args, options)).replace(/\n$/, "");
  }

  /** The fields of a command that was given `-z`. */
  async fields(args: string[], options?: ProgramOptions): Promise<string[]> {
    return (await this.text(args, options)).split("\0").slice(0, -1);
  }

  /** For a question that git answers with exit code 1 for "no" or "none". */
  async ask(args: string[]): Promise<string | undefined> {
    const result = await this.attempt(args);
    if (result.exitCode > 1) throw new GitError(args, result);
    return result.exitCode === 0 ? result.stdout.replace(/\n$/, "") : undefined;
  }
}
