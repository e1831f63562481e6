import { digestOf } from "../../core/digest.ts";
import type { EvidenceClass } from "../charter/duty.ts";
import type { Row, Verdict } from "./audit-entry.ts";
import type { GuardDecision, GuardedAction, InstanceFacts } from "./enforcement.ts";

// A second opinion. It repeats the ledger's rules on purpose and may import none of its code, or a fault there would
// be a fault here too. `npm run lint` holds it to that.

const MOST_WITNESSES = 5;

/** What each class can stand in for, besides itself. */
const STANDS_FOR: Partial<Record<EvidenceClass, EvidenceClass[]>> = {
  "live-requeried-message": ["content-bound-store-row"],
  "replicated-export": ["content-bound-store-row"],
  "verified-operator-approval": ["content-bound-store-row", "live-requeried-message"],
};

/** Decides the action again from the raw facts, and compares. */
export function adjudicate({ window, action, wouldBlock, instances }: GuardDecision, now: number): Row {
  const inTheWay = instances.filter((each) => isOwed(each) && holdsUp(each, action, now));
  const ids = instances.map(({ id }) => id);
  const isCountable = new Set(ids).size === ids.length;
  return {
    kind: "row",
    id: window,
    action,
    wouldBlock,
    verdict: isCountable ? compare(wouldBlock, inTheWay.length > 0) : "unadjudicated",
    witnesses: inTheWay.slice(0, MOST_WITNESSES).map(({ id }) => ({ id })),
    census: digestCensus(ids),
  };
}

export function digestCensus(ids: string[]): string {
  return digestOf(ids.toSorted(), 64);
}

function compare(wouldBlock: boolean, shouldBlock: boolean): Verdict {
  if (wouldBlock) return shouldBlock ? "true-block" : "false-block";
  return shouldBlock ? "false-pass" : "true-pass";
}

function isOwed(instance: InstanceFacts): boolean {
  const { proofs, requiredEvidence, eligibleAt, dueAt, graceMs, isStanding, core, waiver } = instance;
  if (!core && waiver === "phase-transition") return false;
  if (isStanding && proofs.some(({ passed }) => !passed)) return true;
  return !proofs.some(({ class: found, at, passed }) => {
    const isStrongEnough =
      found !== undefined && [found, ...(STANDS_FOR[found] ?? [])].includes(requiredEvidence);
    return passed && isStrongEnough && at >= eligibleAt && at <= dueAt + graceMs;
  });
}

/** For an instance that is owed. */
function holdsUp(instance: InstanceFacts, action: GuardedAction, now: number): boolean {
  const { phase, failureAction, proofs, hasExecutor, hasFault, dueAt, graceMs, core, waiver } = instance;
  if (action === "close") return true;
  if (action === "completion") return phase !== "post-live";

  const isKnownDebt = !core && waiver === "debt";
  const isLapsed = proofs.length > 0 || now > dueAt + graceMs;
  if (action === "start") return phase === "pre-start" || (!hasExecutor && !isLapsed && !isKnownDebt);
  return failureAction === `block-${action}` && !isKnownDebt && (isLapsed || !hasExecutor || hasFault);
}
