import { locatePlan } from "../app/runs/locate-plan.ts";
import type { Session } from "../app/session.ts";
import { recallStart } from "../app/steering/steer-plan.ts";
import { readLatestRunOf } from "../engine/store/run-queries.ts";
import { pathInRepository } from "../git/locate-repository.ts";

/**
 * The flags of a plan's run that has not succeeded, but for its choice of tasks. A new start replaces a run's flags,
 * so without these a chat agent would drop the operator's `--check`, `--budget` or `--hold` by starting it again.
 */
export function recallFlags(session: Session, plan: string): Record<string, unknown> | undefined {
  const { journal, folder, place } = session;
  const file = locatePlan(folder, plan);
  const run = readLatestRunOf(journal, pathInRepository(place, file) ?? file);
  if (run === undefined || run.ending?.outcome === "success") return undefined;
  const { only: _only, from: _from, ...flags } = recallStart(journal, run);
  return flags;
}
