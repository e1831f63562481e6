import { join } from "node:path";
import { CONFIG_FILE } from "../../config/places.ts";
import { messageOf } from "../../core/errors.ts";
import { readTextIfPresent } from "../../process/files.ts";
import { describeAbsence } from "../../remote/describe-absence.ts";
import { type Link, recallLink } from "../../remote/link.ts";
import type { Introduction } from "../../remote/protocol.ts";
import type { Session } from "../session.ts";

export interface Fleet {
  workers: Introduction[];
  /** Why there is none. */
  workersNote?: string;
}

/** Who serves the run, or else the config's server. Undefined, after two reads of a file, where Temporal plays no part. */
export async function surveyWorkers(session: Session, run: string | undefined): Promise<Fleet | undefined> {
  try {
    const link = (run && recallLink(session.places, run)) || (await findConfiguredLink(session));
    if (link === undefined) return undefined;
    const workers = await (await import("../../remote/roster.ts")).askWhoServes(link);
    return { workers, workersNote: workers.length === 0 ? describeAbsence(link) : undefined };
  } catch (error) {
    // The runs are worth showing all the same.
    return { workers: [], workersNote: `No worker is known to be serving. ${messageOf(error)}` };
  }
}

async function findConfiguredLink({ place: { root } }: Session): Promise<Link | undefined> {
  // Parsing the config would add half to the time of `pawl status`.
  if (!/^[^#\n]*\btemporal\b/im.test(readTextIfPresent(join(root, CONFIG_FILE)) ?? "")) return undefined;
  const config = await (await import("../../config/load-config.ts")).loadConfig(root);
  const ofQueues = Object.values(config.queues ?? {}).map(({ temporal }) => ({
    ...config.temporal,
    ...temporal,
  }));
  const temporal = [config.temporal, ...ofQueues].find((each) => each?.address);
  if (!temporal?.address) return undefined;
  const [{ chooseLink }, { Git }] = await Promise.all([
    import("../../remote/choose-link.ts"),
    import("../../git/git.ts"),
  ]);
  return chooseLink(new Git(root), temporal.address, temporal);
}
