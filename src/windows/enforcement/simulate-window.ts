import type { Charter } from "../charter/charter.ts";
import type { Binding } from "../charter/duty.ts";
import type { Instance } from "../charter/expand-duty.ts";
import { advance } from "../ledger/advance.ts";
import { bindProof } from "../ledger/bind-proof.ts";
import { type Evaluation, evaluate } from "../ledger/evaluate.ts";
import type { WindowEvent } from "../ledger/events.ts";
import { decideOnAction } from "../ledger/guard-action.ts";
import { listInstances, performAt } from "../ledger/instances.ts";
import { expiresAt } from "../ledger/period.ts";
import type { Basis } from "../ledger/proof.ts";
import { applyEvents, newWindow } from "../ledger/reduce-window.ts";
import { isClosed, type Window, type WindowOccurrence } from "../ledger/window.ts";
import { adjudicate } from "./adjudicate.ts";
import type { Row } from "./audit-entry.ts";
import type { GuardedAction } from "./enforcement.ts";
import { imagineFacts } from "./ideal-facts.ts";

export interface Simulated {
  window: Window;
  instances: number;
  /** The instance whose proof was left out. */
  omitted?: string;
  rows: Row[];
}

const TREE = "0".repeat(40);
const OUTPUT = { file: "", digest: "" };

/** The same kind of basis as each real verifier gives, so that its class is derived in the same way. */
const BASES: Record<Binding["kind"], Basis> = {
  command: {
    kind: "check",
    commit: TREE,
    evidence: { check: { command: "" }, tree: TREE, verdict: "passed", durationMs: 0 },
  },
  plan: { kind: "run", run: "", tip: TREE },
  file: { kind: "file", commit: TREE, path: "", blob: TREE },
  commit: { kind: "change", from: TREE, to: TREE },
  report: { kind: "delivery", delivery: "" },
  recital: { kind: "recital", path: "", fileDigest: "", answer: OUTPUT },
  approval: { kind: "gate", gate: "" },
  attestation: { kind: "gate", gate: "" },
  guard: { kind: "guard", from: TREE, to: TREE },
};

/**
 * Takes a window through the ledger's own life cycle, enforced, on a fake clock. Nothing is run: each instance is
 * given its proof when it would be performed, but for one instance of the duty `omit`.
 */
export function simulateWindow(charter: Charter, id: string, startsAt: number, omit?: string): Simulated {
  const midpoint = startsAt + Math.ceil(charter.settings.lengthMs / 2);
  let window = openWindow(charter, id, startsAt, midpoint);
  const instances = listInstances(window, startsAt);
  const omitted = instances.findLast(({ dutyId }) => dutyId === omit)?.id;
  const rows: Row[] = [];
  const audit = (evaluation: Evaluation, action: GuardedAction): void => {
    const row = adjudicate(decideOnAction(evaluation, action), evaluation.facts.now);
    rows.push(omitted === undefined ? row : { ...row, omitted: { id: omitted } });
  };

  const endsAt = startsAt + charter.settings.lengthMs;
  for (const now of [startsAt, midpoint, endsAt, expiresAt({ ...window, startedAt: startsAt }) + 1]) {
    const due = instances.filter((each) => each.id !== omitted && performAt(each) <= now);
    const proofs = due
      .filter((each) => !window.records[each.id]?.proofs.length)
      .map((each) => prove(window, each));
    window = applyEvents(window, proofs, now);
    const { evaluation } = advance(evaluate(window, imagineFacts(window, now)), true);
    window = evaluation.window;
    if (now === startsAt) audit(evaluation, "start");
    if (now === midpoint) audit(evaluation, "new-scope");
    if (isClosed(window.state)) break;
  }
  const atEnd = evaluate(window, imagineFacts(window, window.movedAt));
  audit(atEnd, "completion");
  audit(atEnd, "close");
  return { window, instances: instances.length, omitted, rows };
}

/** One task lands and one fails at the midpoint, so that each trigger has an instance. */
function openWindow(charter: Charter, id: string, startsAt: number, midpoint: number): Window {
  const identity = { id, agentId: id, scope: id, charter, target: "", base: TREE, nonce: id, operator: "" };
  const occurrences = (["landing", "task-failure"] as const).map(
    (event): WindowOccurrence => ({ event, key: event, at: midpoint, source: "", task: "", tip: TREE }),
  );
  const events: WindowEvent[] = [
    { type: "window.moved", to: "pre_start_gate", summary: "" },
    { type: "window.observed", moves: [], occurrences },
  ];
  return applyEvents(newWindow(identity, startsAt), events, startsAt);
}

function prove(window: Window, instance: Instance): WindowEvent {
  const finding = {
    basis: BASES[instance.duty.binding.kind],
    at: performAt(instance),
    passed: true,
    summary: "",
  };
  return bindProof(window, instance.id, finding, { nonce: instance.id, producer: "pawl" });
}
