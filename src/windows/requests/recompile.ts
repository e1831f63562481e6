import { InputError, type Problem } from "../../core/errors.ts";
import { recordApproval } from "../admission/record-admission.ts";
import type { Charter } from "../charter/charter.ts";
import { diffCharters } from "../charter/diff-charters.ts";
import type { Duty } from "../charter/duty.ts";
import { withdrawGate } from "../duties/window-gates.ts";
import { deadlineOf, listInstances } from "../ledger/instances.ts";
import type { WindowRequest } from "../ledger/request.ts";
import type { Window } from "../ledger/window.ts";
import { type WindowSite, writeWindow } from "../site.ts";
import { makeRequest } from "./make-request.ts";

export interface Compiled {
  charter: Charter;
  /** The sources' texts, by their SHA-256. */
  texts: Record<string, string>;
}

/**
 * Brings a window up to date with its sources. If only prose has changed, or the window has not been opened, that
 * happens at once. A charter holds commands, so any other change waits for the operator: then this returns the request.
 */
export function recompile(site: WindowSite, window: Window, compiled: Compiled): WindowRequest | undefined {
  const { charter } = compiled;
  if (charter.digest === window.charter.digest) return undefined;
  const changes = describeChanges(window.charter, charter);
  if (changes.length === 0 || window.state === "idle") {
    adoptCharter(site, window, compiled);
    return undefined;
  }
  const problems = vetRecompile(window, charter, site.now());
  if (problems.length > 0) throw new InputError(problems, "refused");
  const asked = window.requests.find(
    ({ state, payload }) =>
      state === "open" && payload.kind === "charter-change" && payload.charter.digest === charter.digest,
  );
  return (
    asked ??
    makeRequest(site, window, {
      terms: { kind: "charter-change", ...compiled },
      reason: "Its sources were edited.",
      question: `May the duties of window ${window.id} change?`,
      detail: changes,
      effect: "the sources, exactly as they were compiled, are in force from then on",
    })
  );
}

export function adoptCharter(site: WindowSite, window: Window, { charter, texts }: Compiled): void {
  const { renewed, gone } = compareDuties(window.charter, charter);
  site.journal.transaction(() => {
    for (const { id, dutyId } of listInstances(window, site.now()))
      if (gone.includes(dutyId)) withdrawGate(site, window.records[id]?.lastTry?.gate);
    writeWindow(site, [{ type: "window.recompiled", charter, texts, renewed }]);
    if (window.state !== "idle") recordApproval(site, charter, { fingerprint: window.operator });
  });
}

/** A miss stays missed: no edit may take it off the record. */
export function vetRecompile(window: Window, charter: Charter, now: number): Problem[] {
  if (window.startedAt === undefined) return [];
  const after = new Set(listInstances({ ...window, charter }, now).map(({ id }) => id));
  const gone = new Set(compareDuties(window.charter, charter).gone);
  const isResized = charter.settings.lengthMs !== window.charter.settings.lengthMs;
  const erased = listInstances(window, now).find((instance) => {
    const status = window.records[instance.id]?.status;
    const isMissed = status === "failed" || (status !== "satisfied" && now > deadlineOf(instance));
    const isMoved = isResized && instance.phase !== "cadence";
    return isMissed && (gone.has(instance.dutyId) || isMoved || !after.has(instance.id));
  });
  if (erased === undefined) return [];
  const message = `The edit would erase that "${erased.duty.statement}" was missed or failed.`;
  return [
    { message, fix: 'Restore the text, or end this window with `pawl window close --abandon "REASON"`.' },
  ];
}

function describeChanges(before: Charter, after: Charter): string[] {
  const { added, changed, removed, weakened } = diffCharters(before, after);
  const settings = (["lengthMs", "plan", "sinks", "agentId", "scope"] as const).filter(
    (key) => String(before.settings[key]) !== String(after.settings[key]),
  );
  return [
    ...weakened.map(({ id, reason }) => `WEAKENED: ${id ?? "the window"}. ${reason}`),
    ...added.map((duty) => `added: ${describeDuty(duty)}`),
    ...changed.map((pair) => `changed: ${describeDuty(pair.after)}`),
    ...removed.map((duty) => `removed: ${describeDuty(duty)}`),
    ...settings.map((key) => `changed: ${key}, from ${before.settings[key]} to ${after.settings[key]}`),
  ];
}

function describeDuty({ statement, binding }: Duty): string {
  return `${statement} ${JSON.stringify(binding)}`;
}

/** Ids. A duty that has changed starts afresh, as if it were removed and added. */
function compareDuties(before: Charter, after: Charter): { renewed: string[]; gone: string[] } {
  const { added, changed, removed } = diffCharters(before, after);
  return {
    renewed: [...added, ...changed.map((pair) => pair.after)].map(({ id }) => id),
    gone: [...removed, ...changed.map((pair) => pair.before)].map(({ id }) => id),
  };
}
