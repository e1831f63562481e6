import type { Config } from "../../config/config-schema.ts";
import { placesOf } from "../../config/places.ts";
import { InputError } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { mirrorOf } from "../../engine/run-names.ts";
import { branchRef } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import type { Landing } from "../../pulls/pull.ts";
import { fetchBase } from "../../pulls/remote-branch.ts";
import { connectGitHub } from "../../trackers/github/github-client.ts";
import { remoteOf } from "../../trackers/github/locate-github.ts";
import { confirmAccess } from "../../trackers/github/pull-requests.ts";
import { TrackerUnreadable } from "../../trackers/tracker.ts";
import type { RunOptions } from "../options.ts";
import { refuseSecretFlags } from "../queues/tick-flags.ts";

/**
 * Finds out before any money is spent that GitHub and the remote answer. The work is built on the remote's branch,
 * so none of the user's own commits is pushed with it.
 */
export async function preparePull(
  repository: Repository,
  config: Config,
  given: Partial<RunOptions>,
  base: string,
): Promise<Landing> {
  // They are kept for a revision. A notify command may hold a secret that no variable names.
  const flags = { ...given, notifyCommand: undefined };
  refuseSecretFlags(flags);
  const places = placesOf(repository.commonDir);
  try {
    await confirmAccess(await connectGitHub({ config, places, root: repository.root }));
  } catch (error) {
    throw error instanceof TrackerUnreadable
      ? new InputError({ message: error.message, fix: error.fix }, "refused")
      : error;
  }
  const name = remoteOf(config.github);
  const commit = await fetchBase({ name, repository, places }, base);
  const unpushed = Number(
    await repository.git.line(["rev-list", "--count", "--ignore-missing", branchRef(base), `^${commit}`]),
  );
  const warning = `${base} has ${count(unpushed, "commit")} that ${name} lacks. The work is built without them.`;
  return { target: mirrorOf(base), pull: { base, flags }, warnings: unpushed === 0 ? [] : [warning] };
}
