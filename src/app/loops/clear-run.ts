import { loadConfig } from "../../config/load-config.ts";
import { runBranchOf, runIdOf } from "../../engine/run-names.ts";
import { openRepository } from "../../git/repository.ts";
import type { Section } from "../../loops/runbook/outline.ts";
import { chooseCopies } from "../preflight/choose-copies.ts";
import { confirmNotCheckedOut } from "../preflight/choose-target.ts";
import { clearQueue } from "../queues/clear-queue.ts";
import type { EngineStart } from "../runs/run-engine.ts";
import type { Worksite } from "./worksite.ts";

type ClearedRun = Pick<EngineStart, "source" | "target" | "choices" | "repository" | "interrupt"> & {
  run: string;
};

/** Settles a run of a loop's own, whose agents read the runbook first. The runbook's bounds are the caller's to add. */
export async function clearRun(
  { session, host, flags }: Worksite,
  { loop, source, sections }: { loop: string; source: string; sections: Section[] },
): Promise<ClearedRun> {
  const repository = await openRepository(session.place);
  const { target, choices } = await clearQueue(
    repository,
    { name: loop, config: await loadConfig(session.place.root) },
    flags,
  );
  const run = runIdOf(source, target);
  await confirmNotCheckedOut(repository, runBranchOf(run));
  const copies = await chooseCopies(repository, choices.config.copy ?? [], host);
  const background = sections.map(({ title, text }) => `### ${title}\n\n${text}`).join("\n\n");
  return {
    ...{ source, target, run, repository, interrupt: host.catchInterrupt() },
    choices: { ...choices, copies, background, holds: false, endsOnRefusal: false },
  };
}
