import { digestOf } from "../../core/digest.ts";
import type { Gate } from "../../gates/gate.ts";
import { listGates, readGate } from "../../gates/gate-store.ts";
import { nameGate } from "../../gates/name-gate.ts";
import type { Journal } from "../../journal/journal.ts";
import { noticeOfGate } from "../../outbox/gate-notices.ts";
import { scopeOf, type WindowRecord } from "../ledger/window.ts";
import { type WindowSite, writeWindow } from "../site.ts";
import { tell } from "../speak-up.ts";

interface Question extends Pick<Gate, "kind" | "question" | "detail"> {
  /** All that the answer is about. Other content is another gate. */
  content: unknown[];
  onApprove: string;
  onReject: string;
}

/** Opens a gate in the one inbox, unless it exists, and tells whoever hears of the window. Returns its id. */
export function askOperator(site: WindowSite, window: WindowRecord, asking: Question): string {
  const { kind, question, detail, content, onApprove, onReject } = asking;
  const key = `${kind}:${digestOf([window.id, ...content])}`;
  const gate: Gate = {
    id: nameGate(key),
    key,
    kind,
    question,
    detail,
    operator: window.operator,
    options: [
      { name: "approve", effect: onApprove, note: "optional" },
      { name: "reject", effect: onReject, note: "optional" },
    ],
  };
  site.journal.transaction(() => {
    if (readGate(site.journal, gate.id) !== undefined) return;
    writeWindow(site, [{ type: "gate.opened", gate }]);
    tell(site, noticeOfGate(scopeOf(window.id), `Window ${window.id}`, gate));
  });
  return gate.id;
}

export function listOpenGates(journal: Journal, window: string): string[] {
  return listGates(journal, { all: false }).flatMap(({ id, owner }) => (owner === window ? id : []));
}

export function withdrawGate(site: WindowSite, id: string | undefined): void {
  if (id !== undefined && readGate(site.journal, id)?.state === "open")
    writeWindow(site, [{ type: "gate.closed", id }]);
}
