import type { Evidence } from "../../core/evidence.ts";
import { findRun } from "../../engine/store/run-queries.ts";
import { treeOf } from "../../git/refs.ts";
import { openRepository } from "../../git/repository.ts";
import type { BodyResult } from "../../loops/body.ts";
import type { Ref } from "../../loops/outcome.ts";
import { asClause } from "../../loops/tick/breakages.ts";
import { listEvidence } from "../../pulls/describe-evidence.ts";
import type { Pull } from "../../pulls/pull.ts";
import { followPull } from "../pulls/follow-pull.ts";
import { explainStop } from "./read-run.ts";
import type { Worksite } from "./worksite.ts";

/** Follows the run's pull request through CI. Undefined if it has none. */
export function awaitPull(
  { session, host }: Pick<Worksite, "session" | "host">,
  run: string,
): Promise<Pull | undefined> {
  return followPull(session, host, { run, waits: true, interrupt: host.catchInterrupt() });
}

export async function readPullResult(
  { session }: Pick<Worksite, "session">,
  pull: Pull,
): Promise<BodyResult> {
  const { journal } = session;
  const { run, standing, head, url, obstacle } = pull;
  const what = asClause(standing.summary);
  const refs: Ref[] = [{ kind: "run", id: run, url, state: standing.state }];
  if (standing.state === "empty" || standing.state === "closed")
    return { kind: "scanned", scan: { what: `pull request (${what})`, seen: 1 }, refs };
  if (standing.state === "merged") {
    const isProved = pull.sighting?.head === head?.commit && pull.isRaced !== true;
    if (!isProved) return { kind: "proposed", what, refs };
    return { kind: "changed", what, evidence: await readHeadEvidence({ session }, pull), refs };
  }
  if (pull.sighting?.state === "open" && (standing.state === "ready" || standing.state === "stuck"))
    return {
      kind: "waiting",
      what: `${url} (${what})`,
      otherwise: "nothing lands until you see to it",
      refs,
    };
  if (obstacle === undefined) return explainStop(findRun(journal, run));
  const attempted = "The work passed its checks, and is saved. Pawl tried to propose it as a pull request.";
  return {
    kind: "broken",
    breakage: { cause: "pull", what, attempted, fix: obstacle.fix, evidence: [`pawl audit ${run}`] },
    refs,
  };
}

/** On the commit that was last pushed. */
export async function readHeadEvidence(
  { session }: Pick<Worksite, "session">,
  { run, head }: Pull,
): Promise<Evidence[]> {
  if (head === undefined) return [];
  return listEvidence(session.journal, run, await treeOf(await openRepository(session.place), head.commit));
}
