import { join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { readRecord, saveIfPossible } from "../../process/files.ts";
import { identifyMachine, isSignedBy } from "../machine.ts";
import {
  AUDIT_STREAM,
  type AuditEvent,
  type Content,
  type Entry,
  type Fault,
  startsChain,
} from "./audit-entry.ts";
import { hashLink, type Link, readLinks } from "./audit-links.ts";
import type { Plane } from "./enforcement.ts";

/** The last entry that is known to have been written. It is kept beside the key, so that a cut chain is noticed. */
interface Anchor {
  number: number;
  hash: string;
}

type Chain = { entries: Entry[]; fault?: undefined } | { entries?: undefined; fault: Fault };

/** The entries of the current chain, or why they cannot be trusted. */
export function readChain(plane: Plane): Chain {
  const { database } = plane.journal;
  // The anchor first: it is written after the journal, so the chain can then only be ahead of it.
  const anchor = readRecord<Anchor>(anchorFile(plane));
  const [read, lastWritten] = database
    .transaction(() => [readLinks(plane), readLastWritten(plane)] as const)
    .deferred();
  if ("broken" in read) return tampered(`Entry ${read.broken} of the shadow audit does not match its hash.`);
  const { links, entries } = read;
  const [head, last] = [links.at(-1), entries.at(-1)];
  if (head === undefined && anchor === undefined && lastWritten === undefined) return { entries: [] };
  if (head === undefined || last === undefined) return tampered("The shadow audit is missing.");

  // Each hash covers all that came before, so the last signature speaks for the whole chain.
  const machine = identifyMachine(plane.places);
  if (!isSignedBy(machine.publicKey, head.hash, head.signature)) {
    if (entries.some((entry) => entry.machine === machine.id) || anchor !== undefined)
      return tampered("The shadow audit is not signed with this machine's key.");
    const message = "The shadow audit was made on another machine, or under another PAWL_HOME.";
    return { fault: { code: "other-machine", message } };
  }
  const isNewer = (entries[0]?.number ?? 0) > (anchor?.number ?? 0);
  if (head.hash !== lastWritten || !(isNewer || links.findLast(({ hash }) => hash === anchor?.hash)))
    return tampered("The shadow audit has lost its last entries.");

  // What a transaction has written may yet be undone. The anchor then catches up at a later reading.
  if (head.hash !== anchor?.hash && !database.inTransaction)
    saveIfPossible(anchorFile(plane), { number: last.number, hash: head.hash });
  return { entries };
}

function readLastWritten({ journal }: Plane): unknown {
  const query = "SELECT data ->> 'hash' FROM events WHERE stream = ? ORDER BY seq DESC LIMIT 1";
  return journal.sql(query).pluck().get(AUDIT_STREAM);
}

/** Call it inside `withChain`, after `readChain` has found the chain sound or in order to start a new one. */
export function appendEntries(plane: Plane, contents: Content[], now: number): void {
  const machine = identifyMachine(plane.places);
  for (const content of contents) {
    const previous = startsChain(content) ? undefined : readHead(plane);
    const entry: Entry = { ...content, number: nextNumber(plane), at: now, machine: machine.id };
    const hash = hashLink(plane, previous, JSON.stringify(entry));
    const event: AuditEvent = { type: "enforcement.recorded", entry, hash, signature: machine.sign(hash) };
    plane.journal.append(AUDIT_STREAM, [event], now);
  }
}

/** Runs `work` under the journal's write lock, and moves the anchor up once what it wrote is durable. */
export function withChain<T>(plane: Plane, work: () => T): T {
  const before = readHead(plane)?.hash;
  const result = plane.journal.transaction(work);
  if (readHead(plane)?.hash !== before) readChain(plane);
  return result;
}

function readHead({ journal }: Plane): Link | undefined {
  return journal.sql("SELECT * FROM shadow_audit ORDER BY seq DESC LIMIT 1").get() as Link | undefined;
}

/** From the journal's own count, since a broken chain's numbers mean nothing. A new journal starts above the anchor. */
function nextNumber(plane: Plane): number {
  return Math.max(plane.journal.head().seq, readRecord<Anchor>(anchorFile(plane))?.number ?? 0) + 1;
}

function anchorFile({ places }: Plane): string {
  return join(places.operator, `audit-${digestOf([places.state])}`);
}

function tampered(message: string): Chain {
  return { fault: { code: "audit-tampered", message } };
}
