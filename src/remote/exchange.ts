import { setTimeout as sleep } from "node:timers/promises";
import { InputError, messageOf } from "../core/errors.ts";
import { createMutex } from "../core/mutex.ts";
import { oneLine } from "../core/text.ts";
import { asConfigArgs, type Git } from "../git/git.ts";
import type { Repository } from "../git/repository.ts";

const RETRY_DELAYS_MS = [200, 1000, 3000, 10_000];
const REFS_PER_COMMAND = 500;

// A transfer that stalls would hold up all those behind it.
const STALL_LIMITS = asConfigArgs(["http.lowSpeedLimit=1", "http.lowSpeedTime=60"]);
// Whatever the user's settings say, only the named refs move.
const PUSH = ["push", "--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
const FETCH = [
  ...["fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules"],
  ...["--no-write-fetch-head", "--refmap="],
];

/** The remote answers, and lacks a ref that should be there. Trying again cannot help. */
export class RefGone extends Error {}

type Transfer = (commits: string[]) => Promise<void>;

/** Carries one run's commits through the git remote. Each has a ref named after it, so no ref ever moves. */
export class Exchange {
  readonly repository: Repository;
  readonly channel: string;
  readonly publish: Transfer;
  readonly obtain: Transfer;
  readonly #git: Git;
  readonly #remote: string;
  readonly #prefix: string;
  /** The commits that are known to be both here and there. */
  readonly #shared = new Set<string>();

  constructor(repository: Repository, remote: string, channel: string) {
    this.repository = repository;
    this.channel = channel;
    this.#git = repository.git.with(STALL_LIMITS);
    this.#remote = remote;
    this.#prefix = `refs/pawl/transit/${channel}`;
    this.publish = this.#transferBy(PUSH, (commit) => `${commit}:${this.#prefix}/${commit}`);
    this.obtain = this.#transferBy(FETCH, (commit) => `${this.#prefix}/${commit}`);
  }

  /** Removes the run's refs from the remote, whoever made them. A failure costs no work, so it is only told. */
  async clear(notify: (line: string) => void): Promise<void> {
    this.#shared.clear();
    try {
      const listing = await this.#git.text(["ls-remote", "--refs", this.#remote, `${this.#prefix}/*`]);
      const refs = listing.split(/\s/).filter((word) => word.startsWith(`${this.#prefix}/`));
      await this.#run([...PUSH, "--delete"], refs);
    } catch (error) {
      notify(`warning: ${this.#prefix}/ stays on ${this.#remote}: ${oneLine(messageOf(error), 300)}`);
    }
  }

  async #run(command: string[], refspecs: string[]): Promise<void> {
    for (let first = 0; first < refspecs.length; first += REFS_PER_COMMAND)
      await this.#git.text([...command, this.#remote, ...refspecs.slice(first, first + REFS_PER_COMMAND)]);
  }

  /** Those who ask while a transfer is under way share the next one, as each costs a round trip. */
  #transferBy(command: string[], refspecOf: (commit: string) => string): Transfer {
    const inTurn = createMutex();
    const isDue = (commit: string): boolean => !this.#shared.has(commit);
    let next: { commits: Set<string>; done: Promise<void> } | undefined;

    const send = async (): Promise<void> => {
      const commits = [...(next?.commits ?? [])].filter(isDue);
      next = undefined;
      await this.#run(command, commits.map(refspecOf));
      for (const commit of commits) this.#shared.add(commit);
    };
    return (commits) =>
      withRetries(async () => {
        if (!commits.some(isDue)) return;
        next ??= { commits: new Set(), done: inTurn(send) };
        for (const commit of commits) next.commits.add(commit);
        await next.done.catch((error: unknown) => {
          const gone = commits.find((commit) => messageOf(error).includes(`remote ref ${refspecOf(commit)}`));
          throw gone === undefined ? error : new RefGone(`${refspecOf(gone)} is gone from ${this.#remote}.`);
        });
      });
  }
}

/** The delays vary, so that a commit which cannot travel does not fail the same companions each time. */
async function withRetries(transfer: () => Promise<void>): Promise<void> {
  for (const delayMs of RETRY_DELAYS_MS) {
    try {
      return await transfer();
    } catch (error) {
      if (error instanceof RefGone) throw error;
      await sleep(delayMs * (0.5 + Math.random()));
    }
  }
  return transfer();
}

export async function confirmRemote({ git }: Repository, remote: string): Promise<void> {
  const { exitCode, stderr } = await git.with(STALL_LIMITS).attempt(["ls-remote", remote, "HEAD"]);
  if (exitCode === 0) return;
  throw new InputError({
    message: `The git remote ${remote} cannot be reached: ${oneLine(stderr, 300)}`,
    fix: `Make \`git ls-remote ${remote}\` work without a prompt, or name another with --git-remote.`,
  });
}
