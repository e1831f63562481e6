import { isDeepStrictEqual } from "node:util";
import type { Charter } from "./charter.ts";
import type { Binding, Duty, Timing } from "./duty.ts";
import { describeTiming } from "./explain-duty.ts";
import { spellDuration } from "./read-duration.ts";

export interface CharterDiff {
  added: Duty[];
  changed: { before: Duty; after: Duty }[];
  removed: Duty[];
  /** What the new charter may let pass that the old one did not. It needs the operator's approval. */
  weakened: { id?: string; reason: string }[];
}

/** A reworded duty has a new id, so what it is bound to can pair it too. The surest likeness first. */
const LIKENESSES: ((duty: Duty) => string)[] = [
  ({ id }) => id,
  ({ binding, timing }) => JSON.stringify([binding, timing]),
  ({ binding }) => JSON.stringify(binding),
  ({ verb, timing }) => JSON.stringify([verb, timing]),
];

export function diffCharters(before: Charter, after: Charter): CharterDiff {
  const removed = new Set(before.duties);
  const added = new Set(after.duties);
  const pairs: CharterDiff["changed"] = [];
  for (const likeness of LIKENESSES) {
    const keys = new Map([...added].map((duty) => [duty, likeness(duty)]));
    for (const old of removed) {
      const key = likeness(old);
      const match = [...added].find((duty) => keys.get(duty) === key);
      if (match === undefined) continue;
      pairs.push({ before: old, after: match });
      removed.delete(old);
      added.delete(match);
    }
  }

  const changed = pairs.filter((pair) => !isDeepStrictEqual(meaningOf(pair.before), meaningOf(pair.after)));
  const weakened = [
    ...weighSettings(before, after).map((reason) => ({ reason })),
    ...[...removed].map(({ id }) => ({ id, reason: "It is removed." })),
    ...changed.flatMap((pair) =>
      weighDuty(pair.before, pair.after).map((reason) => ({ id: pair.before.id, reason })),
    ),
  ];
  return { added: [...added], changed, removed: [...removed], weakened };
}

/** Not its place in the file, nor its markup. */
function meaningOf(duty: Duty): unknown[] {
  const { id, core, actor, timing, graceMs, binding, requiredEvidence, failureAction } = duty;
  // Through JSON, since a journalled duty has lost its undefined fields.
  return JSON.parse(
    JSON.stringify([
      id,
      core,
      actor,
      timing,
      graceMs,
      binding,
      requiredEvidence,
      failureAction,
      claimOf(duty),
    ]),
  );
}

/** An attestation is of its words, so they are all that it is bound to. */
function claimOf({ binding, statement }: Duty): string | undefined {
  return binding.kind === "attestation" ? statement.replace(/\s+/g, " ").toLowerCase() : undefined;
}

function weighSettings({ settings: before }: Charter, { settings: after }: Charter): string[] {
  return [
    after.lengthMs < before.lengthMs && `The window is shortened to ${spellDuration(after.lengthMs)}.`,
    !keepsSinks(before.sinks, after.sinks) && "Reports go to other sinks.",
  ].filter((reason) => reason !== false);
}

/** A doubt counts as a weakening. */
function weighDuty(before: Duty, after: Duty): string[] {
  const isSoftened =
    before.failureAction.startsWith("block-") && after.failureAction !== before.failureAction;
  const isRebound = !keepsBinding(before.binding, after.binding) || claimOf(before) !== claimOf(after);
  return [
    before.core && !after.core && "It can now be waived.",
    !keepsTiming(before.timing, after.timing) &&
      `It falls due ${describeTiming(after.timing)}, and fell due ${describeTiming(before.timing)}.`,
    after.graceMs > before.graceMs && `Its grace grows to ${spellDuration(after.graceMs)}.`,
    isRebound && "What proves it has changed.",
    isSoftened && `Its failure action is ${after.failureAction}, and was ${before.failureAction}.`,
  ].filter((reason) => reason !== false);
}

function keepsTiming(before: Timing, after: Timing): boolean {
  if (before.kind === "every" && after.kind === "every") return after.everyMs <= before.everyMs;
  if (before.kind === "by" && after.kind === "by") return after.at <= before.at;
  if (before.kind === "at" && after.kind === "at") return includesAll(after.moments, before.moments);
  if (before.kind === "within" && after.kind === "within")
    return after.of === before.of && after.withinMs <= before.withinMs;
  if (before.kind === "after" && after.kind === "after")
    return after.event === before.event && (after.withinMs ?? Infinity) <= (before.withinMs ?? Infinity);
  return isDeepStrictEqual(before, after);
}

function keepsBinding(before: Binding, after: Binding): boolean {
  if (before.kind === "guard" && after.kind === "guard") return includesAll(after.paths, before.paths);
  if (before.kind === "report" && after.kind === "report") return keepsSinks(before.sinks, after.sinks);
  return isDeepStrictEqual(before, after);
}

/** No sinks means the configured ones, which any list may leave out. */
function keepsSinks(before: string[], after: string[]): boolean {
  return before.length === 0 ? after.length === 0 : includesAll(after, before);
}

function includesAll<T>(list: T[], wanted: T[]): boolean {
  return wanted.every((each) => list.includes(each));
}
