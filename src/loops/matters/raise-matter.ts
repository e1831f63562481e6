import { oneLine } from "../../core/text.ts";
import { formatIso } from "../../core/time.ts";
import type { Gate, GateOption } from "../../gates/gate.ts";
import { nameGate } from "../../gates/name-gate.ts";
import { type Draft, type Item, refOf } from "../../trackers/tracker.ts";
import { fitBody, LONGEST_TITLE } from "../../trackers/vet.ts";
import type { Matter } from "../loop.ts";
import type { Ref } from "../outcome.ts";
import { settle } from "../steer-loop.ts";
import { currentLoop, record, type Shift, type Station } from "../tick/station.ts";

/** Every gate of a loop offers this, so that no question has to be asked twice to be declined. */
export const PAUSE: GateOption = { name: "pause", effect: "the loop is paused until you resume it" };

export function refOfItem(item: Item, state: string = item.state): Ref {
  return { kind: "item", id: refOf(item), url: item.url, state };
}

export function fitDraft(draft: Draft): Draft {
  return { ...draft, title: oneLine(draft.title, LONGEST_TITLE), body: fitBody(draft.body) };
}

export function findMatter(station: Station, id: string): Matter | undefined {
  return currentLoop(station).matters.find((matter) => matter.id === id);
}

/** Safe to repeat after a crash: the intent is journalled first, and the tracker knows the item by its marker. */
export async function raiseInTracker(
  station: Station,
  matter: Matter,
  draft: Draft,
  state?: string,
): Promise<Ref> {
  const known = findMatter(station, matter.id);
  if (known === undefined) record(station, [{ type: "loop.raised", matter }]);
  const tracker = await station.openTracker();
  const { item } = await tracker.file(fitDraft({ ...draft, marker: matter.id }));
  const ref = refOfItem(item, state);
  if (known?.ref?.id !== ref.id) record(station, [{ type: "loop.raised", matter: { ...matter, ref } }]);
  return ref;
}

export function gateIdOf({ tick }: Shift, matterId: string): string {
  return nameGate(matterId, tick);
}

export function raiseInInbox(
  shift: Shift,
  matter: Matter,
  question: Pick<Gate, "kind" | "question" | "detail" | "fix" | "options">,
): Ref {
  const { station } = shift;
  const ref: Ref = { kind: "gate", id: gateIdOf(shift, matter.id) };
  const earlier = findMatter(station, matter.id);
  record(station, [
    ...(earlier?.ref?.kind === "gate" ? settle(earlier) : []),
    { type: "gate.opened", gate: { ...question, id: ref.id, key: matter.id, operator: station.operator } },
    { type: "loop.raised", matter: { ...matter, ref } },
  ]);
  return ref;
}

export function describeRef({ kind, id }: Ref): string {
  return kind === "item" ? id : `${kind} ${id}`;
}

export function formatDay(time: number): string {
  return formatIso(time).slice(0, 10);
}
