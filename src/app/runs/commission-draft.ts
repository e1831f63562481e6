import { join } from "node:path";
import { loadConfig } from "../../config/load-config.ts";
import { runFolder, runLockFile } from "../../config/places.ts";
import { describeCheck } from "../../core/contract.ts";
import { addUsage, type Usage } from "../../core/usage.ts";
import { createLocalExecutor } from "../../engine/local/local-executor.ts";
import { startSupervisor } from "../../engine/transport/start-supervisor.ts";
import { createCommit, emptyTree } from "../../git/commits.ts";
import { resolveCommit } from "../../git/refs.ts";
import { openRepository } from "../../git/repository.ts";
import { withLock } from "../../journal/lock.ts";
import type { Draft, Drafter } from "../../plans/draft/redraft.ts";
import type { Host } from "../host.ts";
import { overrideConfig, type RunOptions } from "../options.ts";
import { chooseAgents } from "../preflight/choose-agents.ts";
import { chooseChecks } from "../preflight/choose-checks.ts";
import type { Session } from "../session.ts";
import { localSettingsOf } from "./settings.ts";

// Takes the place of a run's id: for the lock, the workspace and the transcripts.
export const DRAFTS = "drafts";

type Request = Partial<RunOptions> & {
  /** The file that the draft is for. */
  output: string;
  draftWith(drafter: Drafter): Promise<Draft>;
};

/** Has a read-only agent draft a document from the committed files. Returns a draft that is sound, or the last one and its problems. */
export async function commissionDraft(
  session: Session,
  request: Request,
  host: Host,
): Promise<Draft & { usage: Usage }> {
  const { places } = session;
  const repository = await openRepository(session.place);
  const config = overrideConfig(await loadConfig(repository.root), request);
  const crew = await chooseAgents({ ...config, review: "never", fallback: [] }, request, []);
  const { checks } = await chooseChecks(repository, config, undefined);
  const commit =
    (await resolveCommit(repository, "HEAD")) ??
    (await createCommit(repository, { tree: await emptyTree(repository), message: "Empty" }));
  const journal = session.createJournal();

  return withLock(runLockFile(places, DRAFTS), async () => {
    const supervisor = startSupervisor(places);
    const executor = createLocalExecutor({
      run: DRAFTS,
      repository,
      places,
      supervisor,
      settings: localSettingsOf({ config, crew }),
    });
    const interrupt = host.catchInterrupt();
    let usage: Usage = {};

    async function ask(prompt: string): Promise<string> {
      host.notify(`${crew.agent.name} is drafting ${request.output}`);
      const folder = join(runFolder(places, DRAFTS), `${Date.now()}`);
      const reply = await executor.consult(
        { agent: crew.agent, folder, commit, prompt, env: { PAWL_ACTION: "plan" } },
        interrupt,
      );
      journal.append(DRAFTS, [{ type: "plan.drafted", plan: request.output, usage: reply.usage }]);
      usage = addUsage(usage, reply.usage);
      if (reply.failure === undefined) return reply.answer;
      throw new Error(
        `${reply.failure.kind}: ${[reply.failure.message, reply.failure.fix].filter(Boolean).join(" ")}`,
      );
    }

    try {
      const draft = await request.draftWith({
        checkout: repository.root,
        checks: checks.map(describeCheck),
        ask,
      });
      return { ...draft, usage };
    } finally {
      await executor.close({ hasUnsavedWork: false });
      await supervisor.close();
    }
  });
}
