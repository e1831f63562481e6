import { formatDuration } from "../../core/duration.ts";
import type { Instance } from "../charter/expand-duty.ts";
import { classifyExecutor, type ExecutorClass, findExecutorGap } from "./executors.ts";
import type { Facts } from "./facts.ts";
import { followTarget } from "./follow-target.ts";
import { deadlineOf, isStanding, listInstances } from "./instances.ts";
import { meets, type Proof, type Requery } from "./proof.ts";
import { digestOfPayload, type Permit } from "./request.ts";
import { type DutyStatus, type InstanceRecord, NO_RECORD, type Window } from "./window.ts";

interface WeighedProof extends Proof {
  requery: Requery;
  isLate: boolean;
}

export interface Assessment extends Instance {
  status: DutyStatus;
  reason?: string;
  executor: ExecutorClass;
  /** Why nothing would perform it. */
  gap?: string;
  proofs: WeighedProof[];
  waiver?: Permit;
  record: InstanceRecord;
}

export interface Evaluation {
  window: Window;
  facts: Facts;
  instances: Assessment[];
}

type Standing = Pick<Assessment, "status" | "reason">;

const SATISFIED: Standing = { status: "satisfied" };

/** The status of every instance. It trusts no stored status. `fresh` is used up. */
export function evaluate(window: Window, facts: Facts, fresh = listInstances(window, facts.now)): Evaluation {
  const waivers = listWaivers(window, facts);
  const instances = fresh.map((listed): Assessment => {
    const record = window.records[listed.id] ?? NO_RECORD;
    const bound = record.proofs.filter((proof) => isBoundTo(proof, window, listed));
    const { instance, current } = followTarget(window, listed, bound);
    const proofs = current.map((proof) => weigh(proof, instance, facts));
    const isSatisfied = isProved(instance, proofs);
    const gap = isSatisfied ? undefined : findExecutorGap(instance, facts);
    const waiver = instance.duty.core ? undefined : waivers.get(instance.id);
    const executor = classifyExecutor(instance, isSatisfied, facts.now);
    // In place, since each tick does this for thousands, and copying them was most of its cost.
    const known = Object.assign(instance, { executor, gap, proofs, waiver, record });
    return Object.assign(known, isSatisfied ? SATISFIED : explainLack(known, facts.now));
  });
  return { window, facts, instances };
}

function isBoundTo(proof: Proof, window: Window, instance: Instance): boolean {
  const { agentId, scope, id, charter, earlierCharters, renewedAt } = window;
  return (
    proof.agentId === agentId &&
    proof.scope === scope &&
    proof.window === id &&
    proof.instance === instance.id &&
    [charter.digest, ...earlierCharters].includes(proof.charter) &&
    proof.at >= Math.max(instance.eligibleAt, renewedAt[instance.dutyId] ?? 0)
  );
}

function weigh(proof: Proof, instance: Instance, { requeries }: Facts): WeighedProof {
  const { requiredEvidence } = instance.duty;
  const found = requeries[proof.nonce] ?? { holds: false, reason: "It was not looked up." };
  const requery: Requery =
    found.holds && !meets(found.class, requiredEvidence)
      ? { holds: false, reason: `It is ${found.class}, and the duty needs ${requiredEvidence}.` }
      : found;
  return { ...proof, requery, isLate: proof.at > deadlineOf(instance) };
}

function isProved({ duty }: Instance, proofs: WeighedProof[]): boolean {
  if (isStanding(duty) && proofs.some(({ passed }) => !passed)) return false;
  return proofs.some(({ passed, requery, isLate }) => passed && requery.holds && !isLate);
}

function explainLack(instance: Omit<Assessment, "status">, now: number): Standing {
  const { waiver, proofs, gap, record, duty } = instance;
  if (waiver !== undefined) return { status: `waived-for-${waiver}` };

  const failure = proofs.findLast(({ passed }) => !passed);
  const latest = failure && isStanding(duty) ? failure : proofs.at(-1);
  const timely = proofs.findLast(({ passed, isLate }) => passed && !isLate);
  if (latest?.passed === false) return { status: "failed", reason: latest.summary };
  if (timely?.requery.holds === false)
    return { status: "unknown", reason: `Its proof does not stand. ${timely.requery.reason}` };
  if (latest !== undefined)
    return { status: "expired", reason: `Proved ${formatDuration(latest.at - instance.dueAt)} late.` };

  const fault = record.lastTry?.fault;
  if (now > deadlineOf(instance))
    return { status: "expired", reason: ["Not proved in time.", fault ?? gap].filter(Boolean).join(" ") };
  if (gap !== undefined) return { status: "open-unexecuted", reason: gap };
  return fault === undefined ? { status: "pending" } : { status: "blocked", reason: fault };
}

/** A waiver counts while it is unexpired, unaltered, this window's own, and its approval can be found. */
function listWaivers(window: Window, { now, approvals }: Facts): Map<string, Permit> {
  const waivers = new Map<string, Permit>();
  for (const { payload, digest, state } of window.requests) {
    if (payload.kind !== "waiver" || state !== "used" || !approvals.includes(digest)) continue;
    if (payload.window !== window.id || now > payload.expiresAt || digestOfPayload(payload) !== digest)
      continue;
    for (const id of payload.instances) waivers.set(id, payload.permit);
  }
  return waivers;
}
