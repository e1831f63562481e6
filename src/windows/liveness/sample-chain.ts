import { sha256 } from "../../core/digest.ts";
import type { Journal } from "../../journal/journal.ts";
import { isSignedBy, type Machine } from "../machine.ts";
import {
  isFalseActive,
  type LivenessEvent,
  type LivenessRecord,
  livenessStreamOf,
  PREDICATES,
  type Sample,
  type Snapshot,
} from "./liveness-record.ts";

type Chain = Pick<LivenessRecord, "window" | "machine">;

/** Prose is left out, as the journal may mask a part of it. The first sample follows the window and the machine. */
export function hashSample(
  chain: Chain,
  previous: string | undefined,
  sample: Omit<Sample, "hash">,
  at: number,
): string {
  const held = PREDICATES.map((name) => sample.predicates[name].holds);
  return sha256(
    JSON.stringify([previous ?? [chain.window, chain.machine], sample.number, at, sample.state, held]),
  );
}

/** `record` already has its last sample. */
export function takeSnapshot(
  record: LivenessRecord,
  { state, reason, hash }: Sample,
  machine: Machine,
  at: number,
): Snapshot {
  const facts = { ...record.counts, state, reason, at, head: hash, publicKey: machine.publicKey };
  return { ...facts, signature: machine.sign(spellSnapshot(record, facts)) };
}

function spellSnapshot({ window }: Chain, facts: Omit<Snapshot, "signature">): string {
  const { state, at, head, samples, receipts, recoveries, falseActive } = facts;
  return JSON.stringify([window, state, at, head, samples, receipts, recoveries, falseActive]);
}

/** Reads every sample again. Returns what is wrong with them, or with the snapshot. */
export function auditChain(journal: Journal, record: LivenessRecord, publicKey: string): string[] {
  const faults: string[] = [];
  let head: string | undefined;
  for (const { event, at } of journal.read<LivenessEvent>(livenessStreamOf(record.window))) {
    if (event.type !== "liveness.sampled") continue;
    const { sample } = event;
    if (sample.hash !== hashSample(record, head, sample, at))
      faults.push(`Sample ${sample.number} breaks the chain.`);
    if (isFalseActive(sample))
      faults.push(`Sample ${sample.number} is active, and a predicate does not hold.`);
    head = sample.hash;
  }

  const { snapshot } = record;
  if (head !== (snapshot?.head ?? record.sample?.hash))
    faults.push("The chain does not end at the latest sample.");
  if (snapshot !== undefined && !isSignedBy(publicKey, spellSnapshot(record, snapshot), snapshot.signature))
    faults.push("The snapshot is not signed by this machine.");
  return faults;
}
