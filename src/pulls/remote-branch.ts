import { landingLockFile, type Places } from "../config/places.ts";
import { InputError } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import { mirrorOf } from "../engine/run-names.ts";
import { asConfigArgs, Git } from "../git/git.ts";
import { branchRef, isAncestor, resolveCommit } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { withLock } from "../journal/lock.ts";

/** The network failed, so it is worth another try. */
export class RemoteUnreachable extends InputError {}

const NETWORK_FAULT =
  /could not resolve|failed to connect|connection (timed out|reset|refused|closed)|unreachable|hung up|too slow|error: 5\d\d/i;

export interface Remote {
  name: string;
  repository: Repository;
  places: Places;
}

// A transfer that stalls ends, and no housekeeping starts behind it.
const SETTINGS = ["http.lowSpeedLimit=1", "http.lowSpeedTime=60", "gc.auto=0", "maintenance.auto=false"];

/** With the user's own credentials and hooks, as a pre-push hook may upload large files or look for secrets. */
async function callRemote({ name, repository }: Remote, args: string[], fix: string): Promise<string> {
  const { exitCode, stdout, stderr } = await new Git(repository.root, asConfigArgs(SETTINGS)).attempt(args);
  if (exitCode === 0) return stdout;
  const problem = { message: `\`git ${args[0]} ${name}\` failed: ${oneLine(stderr, 400)}`, fix };
  throw NETWORK_FAULT.test(stderr)
    ? new RemoteUnreachable(problem, "refused")
    : new InputError(problem, "refused");
}

/** Brings Pawl's copy of the base up to date, and returns its commit. No branch of the user's moves. */
export function fetchBase(remote: Remote, base: string): Promise<string> {
  const mirror = branchRef(mirrorOf(base));
  const flags = ["--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules"];
  const fix = `Check that ${remote.name} can be reached and has the branch ${base}, or name another with --onto.`;
  return withLock(landingLockFile(remote.places, mirrorOf(base)), async () => {
    await callRemote(remote, ["fetch", ...flags, remote.name, `+${branchRef(base)}:${mirror}`], fix);
    return remote.repository.git.line(["rev-parse", mirror]);
  });
}

/** Moves the remote's branch to the commit. It overwrites only what is in `own`, and only if that is still there. */
export async function pushCommit(
  remote: Remote,
  branch: string,
  commit: string,
  own: string[],
): Promise<void> {
  const { name, repository } = remote;
  const ref = branchRef(branch);
  const fix = `Check that ${name} can be reached, and that you may push to it.`;
  const [current = ""] = (await callRemote(remote, ["ls-remote", name, ref], fix)).split("\t");
  if (current === commit) return;

  const isKept = async (): Promise<boolean> =>
    (await resolveCommit(repository, current)) !== undefined && isAncestor(repository, current, commit);
  if (current !== "" && !own.includes(current) && !(await isKept())) {
    throw new InputError({
      message: `${branch} on ${name} has commits that Pawl did not push, so it was left alone.`,
      fix: "Bring them onto the run's own branch, or delete that branch on the remote; then run the same command again.",
    });
  }
  const flags = [
    "--quiet",
    "--no-follow-tags",
    "--recurse-submodules=check",
    `--force-with-lease=${ref}:${current}`,
  ];
  await callRemote(remote, ["push", ...flags, name, `${commit}:${ref}`], fix);
}
