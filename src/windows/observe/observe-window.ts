import { runIdOf } from "../../engine/run-names.ts";
import { readRun } from "../../engine/store/run-queries.ts";
import { readGate } from "../../gates/gate-store.ts";
import { pathInRepository } from "../../git/locate-repository.ts";
import type { Delivery } from "../../outbox/notice.ts";
import { readDelivery, UNSENT } from "../../outbox/outbox-queries.ts";
import { evaluateAdmission } from "../admission/evaluate-admission.ts";
import type { Instance } from "../charter/expand-duty.ts";
import { findStaleSources } from "../charter/find-stale-sources.ts";
import { type Evaluation, evaluate } from "../ledger/evaluate.ts";
import type { Facts } from "../ledger/facts.ts";
import { isForAgent, listInstances, sourceOfDutyRun } from "../ledger/instances.ts";
import { isAtStartGate, type Try, type Window } from "../ledger/window.ts";
import { loadWindow, type WindowSite } from "../site.ts";
import { probePaths } from "./probe-paths.ts";
import { readAnswerOf, requeryProof } from "./requery-proof.ts";

// So that a long window's reports are not all asked of a service at once.
const REQUERIES_AT_ONCE = 8;

/** Evaluates a window against the world as it is. It writes nothing. A closed window is seen as of its end. */
export async function observeWindow(site: WindowSite, now = site.now()): Promise<Evaluation> {
  const window = loadWindow(site);
  const at = window.endedAt ?? now;
  // The sources of a closed window are free to change.
  const changed = window.endedAt === undefined ? findStaleSources(window.charter.sources) : [];
  const stale = changed.map(({ path }) => path);
  const instances = listInstances(window, at);
  const tried = instances.flatMap((instance) => {
    const lastTry = window.records[instance.id]?.lastTry;
    return lastTry === undefined ? [] : { instance, lastTry };
  });
  const retries = tried.flatMap(({ instance, lastTry }) => {
    const retry = findRetry(listDeliveriesOf(site, lastTry));
    return retry === undefined ? [] : [[instance.id, retry] as const];
  });
  const asked = tried.filter(({ instance, lastTry }) => findOpenGate(site, window, instance, lastTry));
  const facts: Facts = {
    now: at,
    stale,
    driver: site.readDriver(),
    paths: probePaths(site, window, at),
    retries: Object.fromEntries(retries),
    asked: asked.map(({ instance }) => instance.id),
    requeries: await requeryAll(site, window, stale),
    approvals: window.requests
      .filter(({ gate }) => readAnswerOf(site, window, gate)?.isApproved)
      .map(({ digest }) => digest),
    admissionIssues: listAdmissionIssues(site, window),
  };
  return evaluate(window, facts, instances);
}

async function requeryAll(site: WindowSite, window: Window, stale: string[]): Promise<Facts["requeries"]> {
  const queue = Object.values(window.records).flatMap(({ proofs }) => proofs);
  const requeries: Facts["requeries"] = {};
  const work = async (): Promise<void> => {
    for (let proof = queue.pop(); proof !== undefined; proof = queue.pop())
      requeries[proof.nonce] = await requeryProof(site, window, proof, stale);
  };
  await Promise.all(Array.from({ length: REQUERIES_AT_ONCE }, work));
  return requeries;
}

export function needsAdmission({ state, admission }: Window): boolean {
  return isAtStartGate(state) || admission?.objections.length !== 0;
}

function listAdmissionIssues(site: WindowSite, window: Window): string[] {
  if (!needsAdmission(window)) return [];
  const { issues } = evaluateAdmission(site, { package: window.charter, requires: site.settings.admission });
  // The ledger has its own word for a changed source.
  return issues
    .filter(({ code }) => code !== "source-changed")
    .map(({ message, fix }) => `${message} ${fix}`);
}

export function listDeliveriesOf({ journal }: WindowSite, lastTry: Try | undefined): Delivery[] {
  return (lastTry?.deliveries ?? []).flatMap((id) => readDelivery(journal, id) ?? []);
}

function findRetry(deliveries: Delivery[]): Facts["retries"][string] | undefined {
  if (deliveries.length === 0 || deliveries.some(({ reason }) => reason === undefined)) return undefined;
  const waiting = deliveries.filter(({ state }) => UNSENT.includes(state)).map(({ dueAt }) => dueAt);
  const reason = `${deliveries.map((delivery) => delivery.reason).join("; ")}.`;
  return { at: waiting.length === 0 ? null : Math.min(...waiting), reason };
}

/** The run in which an instance is performed, if it is. */
export function runOf(
  { repository }: WindowSite,
  window: Window,
  { id, duty }: Instance,
): string | undefined {
  const { binding } = duty;
  if (binding.kind === "plan")
    return runIdOf(pathInRepository(repository, binding.path) ?? binding.path, window.target);
  return isForAgent(duty) ? runIdOf(sourceOfDutyRun(window.id, id), window.target) : undefined;
}

/** The gate at which an instance waits: its own, or one at which its run has stopped. */
export function findOpenGate(
  site: WindowSite,
  window: Window,
  instance: Instance,
  lastTry: Try | undefined,
): string | undefined {
  if (lastTry?.gate !== undefined)
    return readGate(site.journal, lastTry.gate)?.state === "open" ? lastTry.gate : undefined;
  const id = lastTry && runOf(site, window, instance);
  const run = id === undefined ? undefined : readRun(site.journal, id);
  const gates = run?.ending?.outcome === "waiting" ? Object.values(run.gates) : [];
  // One answer is enough for the run to have work again.
  return gates.some(({ answer }) => answer !== undefined) ? undefined : gates[0]?.gate.id;
}
