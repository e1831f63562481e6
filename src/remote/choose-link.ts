import type { TemporalConfig } from "../config/temporal-schema.ts";
import { MINUTE } from "../core/duration.ts";
import { InputError } from "../core/errors.ts";
import { slugOf } from "../core/names.ts";
import type { Git } from "../git/git.ts";
import type { Link } from "./link.ts";

// Long enough for a restart of the server, which would otherwise cost every running attempt.
const LOST_AFTER_MS = 2 * MINUTE;

export async function chooseLink(git: Git, address: string, config: TemporalConfig = {}): Promise<Link> {
  const { remote = "origin", label, lostAfter = LOST_AFTER_MS } = config;
  const { exitCode, stdout: url } = await git.attempt(["remote", "get-url", remote]);
  if (exitCode !== 0) {
    throw new InputError({
      message: `Code travels to and from workers through a git remote, and this repository has none named ${remote}.`,
      fix: `Add one that every machine can push to with \`git remote add ${remote} URL\`, or name another with --git-remote.`,
    });
  }
  return {
    address,
    namespace: config.namespace ?? (process.env.TEMPORAL_NAMESPACE || "default"),
    taskQueue: config.taskQueue ?? `pawl-${projectNameIn(url)}`,
    remote,
    label,
    lostAfterMs: lostAfter,
  };
}

/** The one part of a remote's address that is the same over SSH, over HTTPS and as a path. */
export function projectNameIn(url: string): string {
  const path = url.trim().replace(/(\/?\.git)?\/*$/, "");
  return slugOf(path.split(/[/:]/).at(-1) ?? "");
}
