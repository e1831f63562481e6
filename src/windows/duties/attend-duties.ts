import type { Assessment, Evaluation } from "../ledger/evaluate.ts";
import { isPassedOver } from "../ledger/plan-work.ts";
import type { WindowSite } from "../site.ts";
import { attendApproval } from "./attend-approval.ts";
import { attendGuard } from "./attend-guard.ts";
import { attendReport } from "./attend-report.ts";
import { findChange, findPlanEnding } from "./find-work.ts";
import { type Origin, prove } from "./prove.ts";

/** Does what is brief for one instance: collects its proof, queues its report or opens its gate. */
export async function attendInstance(
  site: WindowSite,
  evaluation: Evaluation,
  instance: Assessment,
  origin?: Origin,
): Promise<void> {
  const { window, facts } = evaluation;
  const { binding } = instance.duty;
  if (facts.now < instance.eligibleAt || (window.startedAt === undefined && instance.phase !== "pre-start"))
    return;
  switch (binding.kind) {
    case "report":
      return attendReport(site, evaluation, instance);
    case "approval":
    case "attestation":
      return attendApproval(site, evaluation, instance);
    case "guard":
      return attendGuard(site, evaluation, instance, binding.paths);
    case "file":
    case "commit":
    case "plan": {
      if (instance.proofs.some(({ passed, requery }) => passed && requery.holds)) return;
      // It was searched when it expired. Searching again would cost every tick a git command for each miss.
      if (instance.record.status === "expired" && isPassedOver(instance, evaluation)) return;
      const finding =
        binding.kind === "plan"
          ? await findPlanEnding(site, window, instance, binding.path)
          : await findChange(site, window, instance);
      const isNews = (at: number): boolean =>
        !instance.proofs.some((proof) => proof.passed && proof.at === at);
      if (finding !== undefined && isNews(finding.at)) prove(site, window, instance.id, finding, origin);
    }
  }
}
