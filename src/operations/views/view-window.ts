import { formatIso } from "../../core/time.ts";
import { answerCommand } from "../../gates/gate.ts";
import { findGate } from "../../gates/gate-store.ts";
import { nameFrom } from "../../windows/charter/source-text.ts";
import { listOpenGates } from "../../windows/duties/window-gates.ts";
import { readMode } from "../../windows/enforcement/enforce.ts";
import { assessAdmission, takeCensus } from "../../windows/ledger/census.ts";
import type { Assessment, Evaluation } from "../../windows/ledger/evaluate.ts";
import { deadlineOf, listInstances } from "../../windows/ledger/instances.ts";
import { closesAt, expiresAt } from "../../windows/ledger/period.ts";
import type { WindowRequest } from "../../windows/ledger/request.ts";
import { isLost } from "../../windows/ledger/transition.ts";
import { type DutyStatus, isClosed, isTroubled, type Window } from "../../windows/ledger/window.ts";
import { readLiveness } from "../../windows/liveness/liveness-store.ts";
import { listObservations } from "../../windows/observe/list-observations.ts";
import { findOpenGate, runOf } from "../../windows/observe/observe-window.ts";
import { listEpisodes } from "../../windows/remediation/episode-store.ts";
import type { WindowSite } from "../../windows/site.ts";
import { readSourceText } from "../../windows/store/window-queries.ts";
import { windowLogFile } from "../../windows/window-files.ts";
import { viewLiveness } from "./liveness-view.ts";
import type { DutyView, InstanceView, RequestView, WindowSummaryView, WindowView } from "./window-view.ts";

const WORST_FIRST: DutyStatus[] = [
  ...(["failed", "expired", "open-unexecuted", "unknown", "blocked"] as const),
  ...(["waived-for-debt", "pending", "waived-for-phase-transition", "satisfied"] as const),
];

/** Without `statuses`, from those that the latest tick stored. */
export function viewWindowSummary(window: Window, root: string, statuses?: DutyStatus[]): WindowSummaryView {
  const { id, state, summary, charter, target, createdAt, startedAt, endedAt } = window;
  const all =
    statuses ?? listInstances(window, Date.now()).map((each) => window.records[each.id]?.status ?? "pending");
  return {
    id,
    title: charter.settings.title,
    state,
    summary,
    charter: nameFrom(root, charter.sources[0].path),
    target,
    createdAt: formatIso(createdAt),
    startedAt: startedAt === undefined ? undefined : formatIso(startedAt),
    endsAt: startedAt === undefined ? undefined : formatIso(closesAt(window, startedAt)),
    endedAt: endedAt === undefined ? undefined : formatIso(endedAt),
    proved: all.filter((status) => status === "satisfied").length,
    troubled: all.filter(isTroubled).length,
    total: all.length,
  };
}

export function viewWindow(site: WindowSite, evaluation: Evaluation): WindowView {
  const { journal, places, repository } = site;
  const { window, facts } = evaluation;
  const { charter, admission, agentId, scope } = window;
  const instances = evaluation.instances.map((each) => viewInstance(site, evaluation, each));
  const gates = [
    ...new Set([...listOpenGates(journal, window.id), ...instances.flatMap(({ gate }) => gate ?? [])]),
  ];
  const registered = readLiveness(journal, window.id);
  const liveness = registered && viewLiveness(site, registered);
  const plan = evaluation.instances.find(({ duty }) => duty.binding.kind === "plan");
  const gaps = isClosed(window.state)
    ? []
    : assessAdmission(evaluation).objections.filter(({ code }) => code === "unexecuted");
  return {
    ...viewWindowSummary(
      window,
      repository.root,
      instances.map(({ status }) => status),
    ),
    agentId,
    scope,
    mode: readMode(site, site.now()),
    digest: charter.digest,
    expiresAt: formatIso(expiresAt(window)),
    next: suggestNext(site, evaluation, gates),
    driver: isClosed(window.state) ? undefined : facts.driver?.name,
    run: plan && runOf(site, window, plan),
    liveness: liveness && { state: liveness.state, reason: liveness.reason },
    remedies: listEpisodes(journal, window.id).flatMap(({ obligation, remedy, resolution }) =>
      resolution === undefined ? { instance: obligation, remedy } : [],
    ),
    log: windowLogFile(places, window.id),
    gates,
    admission: admission && { ...admission, passed: admission.objections.length === 0 },
    objections: takeCensus(evaluation).objections,
    sources: charter.sources.map(({ path, role, sha256 }) => ({
      path: nameFrom(repository.root, path),
      role,
      sha256,
      stale: facts.stale.includes(path),
      text: readSourceText(journal, sha256),
    })),
    duties: charter.duties.map((duty): DutyView => {
      const { id, statement, core, actor, phase, form, label, requiredEvidence } = duty;
      const [{ file, start, end, line, endLine }] = duty.spans;
      const own = instances.filter((each) => each.duty === id);
      const worst = own.toSorted(
        (one, other) => WORST_FIRST.indexOf(one.status) - WORST_FIRST.indexOf(other.status),
      )[0];
      const { status, reason } =
        worst ?? standingOfTrigger(window, gaps.find(({ instance }) => instance === id)?.message);
      const span = { file, start, end, line, endLine };
      return { id, statement, core, actor, phase, form, label, requiredEvidence, status, reason, span };
    }),
    instances,
    requests: window.requests.map(viewRequest),
  };
}

function standingOfTrigger({ state }: Window, gap: string | undefined): Pick<DutyView, "status" | "reason"> {
  if (isClosed(state)) return { status: "satisfied", reason: "Nothing triggered it." };
  return { status: gap === undefined ? "pending" : "open-unexecuted", reason: gap };
}

function viewInstance(site: WindowSite, evaluation: Evaluation, instance: Assessment): InstanceView {
  const { window } = evaluation;
  const { id, duty, phase, executor, record, proofs } = instance;
  // What drives a window now says nothing of one that has closed.
  const { status, reason } =
    isClosed(window.state) && instance.status === "open-unexecuted" ? record : instance;
  return {
    id,
    duty: duty.id,
    statement: duty.statement,
    core: duty.core,
    phase,
    eligibleAt: formatIso(instance.eligibleAt),
    dueAt: formatIso(instance.dueAt),
    deadline: formatIso(deadlineOf(instance)),
    status,
    reason,
    executor,
    gate: findOpenGate(site, window, instance, record.lastTry),
    observations: listObservations(site, evaluation, instance),
    evidence: proofs.map(
      ({ nonce, at, passed, isLate, requery, summary, producer, payloadHash, ...proof }) => ({
        nonce,
        class: requery.holds ? requery.class : proof.class,
        at: formatIso(at),
        passed,
        late: isLate,
        holds: requery.holds,
        summary,
        producer,
        payloadHash,
      }),
    ),
  };
}

export function viewRequest({ payload, digest, gate, state, refusal }: WindowRequest): RequestView {
  const { id, kind, reason, createdAt, expiresAt } = payload;
  const terms = payload.kind === "waiver" ? { instances: payload.instances, permit: payload.permit } : {};
  return {
    id,
    kind,
    digest,
    gate,
    state,
    reason,
    refusal,
    ...terms,
    createdAt: formatIso(createdAt),
    expiresAt: formatIso(expiresAt),
  };
}

function suggestNext({ journal }: WindowSite, evaluation: Evaluation, [gate]: string[]): string | undefined {
  const { window, facts, instances } = evaluation;
  const { id, state } = window;
  if (isClosed(state)) return undefined;
  if (state === "idle") return `Open it: pawl window open ${window.charter.sources[0].path}`;
  if (state === "rolled_back") return `Repair it, then: pawl window reenable ${id} --repair FILE`;
  if (gate !== undefined) return answerCommand(findGate(journal, gate));
  if (facts.driver === undefined) return `Nothing performs its duties. Run: pawl window drive ${id}`;
  if (facts.stale.length > 0) return `Restore its sources, or run: pawl window compile --window ${id}`;
  if (instances.some((instance) => isLost(instance, evaluation)))
    return `It cannot close clean. To end it now: pawl window close ${id} --abandon "REASON"`;
  const waivable = instances.find(
    ({ duty, status }) => !duty.core && (status === "failed" || status === "expired"),
  );
  return waivable && `To close without it: pawl window waive ${waivable.id} --window ${id} --reason "WHY"`;
}
