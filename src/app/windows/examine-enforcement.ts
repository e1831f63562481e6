import { readStanding } from "../../windows/enforcement/standing.ts";
import type { Session } from "../session.ts";
import type { Observation } from "../upkeep/finding.ts";

/** Doctor's finding on a demotion, or on a dry run that has expired. */
export async function examineEnforcement(session: Session): Promise<Observation[]> {
  const { mode, fault } = readStanding(session, Date.now());
  if (fault === undefined) return [];
  const fix = "See `pawl window enforcement`. `pawl window enforcement dry-run` starts a new dry run.";
  return [{ status: "warning", message: `It is ${mode} (${fault.code}). ${fault.message}`, fix }];
}
