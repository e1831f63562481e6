import { hostname } from "node:os";
import * as z from "zod";
import { resolveAgent } from "../../agents/registry.ts";
import type { AgentChoice, Confinement } from "../../agents/types.ts";
import { jobsSchema } from "../../config/amount-schemas.ts";
import { loadConfig } from "../../config/load-config.ts";
import { labelSchema, nameSchema } from "../../config/temporal-schema.ts";
import { digestOf } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import { slugOf } from "../../core/names.ts";
import { openRepository, type Repository } from "../../git/repository.ts";
import { chooseLink } from "../../remote/choose-link.ts";
import type { Terms } from "../../remote/protocol.ts";
import { requirePeers } from "../../remote/temporal/sdk.ts";
import { serveWork } from "../../remote/worker/serve-work.ts";
import type { Station } from "../../remote/worker/station.ts";
import type { Host } from "../host.ts";
import { linkOptions, overrideConfig } from "../options.ts";
import { confine, requireSandbox } from "../preflight/choose-agents.ts";
import { listMatches } from "../preflight/choose-copies.ts";
import { confirmGit } from "../preflight/choose-target.ts";
import { DEFAULT_JOBS } from "../runs/settings.ts";
import type { Session } from "../session.ts";

// Each costs two open polls.
const MOST_LABELS = 16;

export const workerOptions = z.object({
  ...linkOptions.shape,
  jobs: jobsSchema.default(DEFAULT_JOBS),
  label: z.array(labelSchema).max(MOST_LABELS).default([]),
  name: nameSchema.optional(),
});

/** Serves until it is asked to stop. Returns the worker's name. */
export async function startWorker(
  session: Session,
  { jobs, label, name: givenName, ...linkFlags }: z.output<typeof workerOptions>,
  host: Host,
): Promise<string> {
  const { root, commonDir } = session.place;
  const { temporal } = overrideConfig(await loadConfig(root), linkFlags);
  if (!temporal?.address) {
    throw new InputError({
      message: "A worker needs a Temporal server, and none is named.",
      fix: "Pass --temporal ADDRESS, or set `temporal` in the config.",
    });
  }
  requirePeers(["@temporalio/client", "@temporalio/worker"]);
  const repository = await openRepository(session.place);
  await confirmGit(repository);
  // The same after a restart, so that conversations find their way back.
  const name = givenName ?? `${slugOf(hostname())}-${digestOf([hostname(), commonDir], 6)}`;
  await serveWork({
    ...{ name, jobs, labels: [...new Set(label)], repository, places: session.places },
    link: await chooseLink(repository.git, temporal.address, temporal),
    stop: host.catchInterrupt(),
    notify: host.notify,
    settle: (terms, agent) => settleTerms(repository, terms, agent),
  });
  return name;
}

/** A worker's share of preflight: its own agent, its own sandbox and its own untracked files. */
async function settleTerms(
  repository: Repository,
  terms: Terms,
  agent?: AgentChoice,
): ReturnType<Station["settle"]> {
  const { copy, confine: _confine, documents, ...common } = terms;
  await requireSandbox(terms);
  const confinements = new Map<string, Confinement>();
  if (agent !== undefined) confinements.set(agent.name, await confine(resolveAgent(agent), terms));
  const matches = await Promise.all(copy.map((pattern) => listMatches(repository, pattern)));
  const unmatched = copy.filter((_, index) => matches[index]?.length === 0);
  return {
    warnings: unmatched.map((pattern) => `the copy list names ${pattern}, which matches no untracked file.`),
    settings: {
      ...common,
      copies: [...new Set(matches.flat())],
      documents: new Map(documents.map(([path, content]) => [path, Buffer.from(content, "base64")])),
      confinements,
      confinesChecks: terms.confine === "all",
      endsAgentsWithRunner: true,
    },
  };
}
