import { readGate } from "../../gates/gate-store.ts";
import type { Journal } from "../../journal/journal.ts";
import { selectItems } from "../../trackers/built-in/item-store.ts";
import { refOf } from "../../trackers/tracker.ts";
import type { Loop, Matter } from "../loop.ts";

/**
 * What waits for the operator now: a loop learns of an answer only when it runs, and the gate of an agent's run is
 * none of its own matters. It asks no outside tracker, so an item there counts as open.
 */
export function sightMatters(journal: Journal, { matters, awaitedGate }: Loop): Matter[] {
  const isOwn = matters.some(({ ref }) => ref?.id === awaitedGate);
  const gate = awaitedGate === undefined || isOwn ? undefined : readGate(journal, awaitedGate);
  const ofRun: Matter[] = gate
    ? [{ id: gate.key, kind: "approval", what: gate.question, ref: { kind: "gate", id: gate.id } }]
    : [];
  return [...matters, ...ofRun].filter((matter) => isOpen(journal, matter));
}

function isOpen(journal: Journal, { id, ref }: Matter): boolean {
  if (ref?.kind === "gate") return readGate(journal, ref.id)?.state === "open";
  if (ref === undefined || ref.url !== undefined) return true;
  return selectItems(journal, "marker = ?", id).some(
    (item) => refOf(item) === ref.id && item.state === "open",
  );
}
