import { digestOf } from "../../core/digest.ts";
import { takeCensus } from "../ledger/census.ts";
import { evaluate } from "../ledger/evaluate.ts";
import { decideOnAction } from "../ledger/guard-action.ts";
import { NO_RECORD, type Window } from "../ledger/window.ts";
import { findWindow, readWindowRecord } from "../store/window-queries.ts";
import { adjudicate, digestCensus } from "./adjudicate.ts";
import type { LifeCycle, Report, Row } from "./audit-entry.ts";
import type { Plane } from "./enforcement.ts";
import { imagineFacts } from "./ideal-facts.ts";

/** The newest window that the audit saw start and close clean, and whose stored ledger bears that out. */
export function findRealLifeCycle(plane: Plane, rows: Row[]): LifeCycle | undefined {
  const closes = rows.filter(({ action, verdict }) => action === "close" && verdict === "true-pass");
  for (const { id, census } of closes.reverse()) {
    const window = readWindow(plane, id);
    if (window === undefined || !rows.some((row) => row.id === id && row.action === "start")) continue;
    const lifeCycle = examineWindow(window, census);
    if (lifeCycle !== undefined) return lifeCycle;
  }
  return undefined;
}

/** Why the stored ledger is no longer the one that a report was made from, if it is not. */
export function findChangedLifeCycle(plane: Plane, { lifeCycles }: Report): string | undefined {
  const changed = lifeCycles.find(({ origin, id, digest }) => {
    const window = origin === "real" ? readWindow(plane, id) : undefined;
    return origin === "real" && (window === undefined || digestLedger(window) !== digest);
  });
  return changed && `The ledger of window ${changed.id} is no longer the one in the graduation report.`;
}

/** Covers what decided the window's end. */
export function digestLedger({ id, state, charter, startedAt, endedAt, records }: Window): string {
  const proved = Object.entries(records)
    .filter(([, { status }]) => status === "satisfied")
    .map(([instance, { proofs }]) => JSON.stringify([instance, proofs]));
  return digestOf([id, state, charter, startedAt, endedAt, proved.sort()], 64);
}

function examineWindow(window: Window, census: string): LifeCycle | undefined {
  const { id, state, endedAt } = window;
  if (state !== "closed_clean" || endedAt === undefined) return undefined;
  const facts = imagineFacts(window, endedAt);
  const evaluation = evaluate(window, facts);
  const ids = evaluation.instances.map((instance) => instance.id);
  const [omitted] = ids;
  if (omitted === undefined || digestCensus(ids) !== census || takeCensus(evaluation).outcome !== state)
    return undefined;

  const copy = evaluate({ ...window, records: { ...window.records, [omitted]: NO_RECORD } }, facts);
  if (adjudicate(decideOnAction(copy, "close"), endedAt).verdict !== "true-block") return undefined;
  return { origin: "real", id, digest: digestLedger(window), instances: ids.length, omissionsBlocked: 1 };
}

function readWindow({ journal }: Plane, id: string): Window | undefined {
  return readWindowRecord(journal, id) && findWindow(journal, id);
}
