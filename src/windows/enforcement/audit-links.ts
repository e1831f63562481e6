import { isDeepStrictEqual } from "node:util";
import { sha256 } from "../../core/digest.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Entry } from "./audit-entry.ts";
import type { Plane } from "./enforcement.ts";

// At each reading, this many links that were verified before are compared with the table again, in turn.
const LINKS_COMPARED = 128;

export interface Link {
  seq: number;
  entry: string;
  hash: string;
  signature: string;
}

export interface Links {
  links: Link[];
  entries: Entry[];
}

interface Verified extends Links {
  /** The first link to compare next time. */
  turn: number;
}

/** A driver reads the mode several times a tick, which must not cost more as the chain grows. */
const verified = new WeakMap<Journal, Verified>();

/** The links with their hashes checked, or the number of the first that fails. Call it inside a transaction. */
export function readLinks(plane: Plane): Links | { broken: number } {
  const { journal } = plane;
  const earlier = verified.get(journal);
  const known = earlier && isUnchanged(journal, earlier) ? earlier : { links: [], entries: [], turn: 0 };
  verified.delete(journal);

  const last = known.links.at(-1);
  const added = selectLinks(journal, last?.seq ?? 0, Number.MAX_SAFE_INTEGER);
  const broken = added.findIndex(
    (link, index) => link.hash !== hashLink(plane, added[index - 1] ?? last, link.entry),
  );
  if (broken >= 0) return { broken: known.links.length + broken + 1 };

  const { links, entries } = added.length === 0 ? known : extend(known, added);
  const turn = known.turn + LINKS_COMPARED;
  verified.set(journal, { links, entries, turn: turn < links.length ? turn : 0 });
  return { links, entries };
}

/** The first link is bound to this repository, so that another's audit cannot stand in for its own. */
export function hashLink({ places }: Plane, previous: Link | undefined, entry: string): string {
  return sha256([previous?.hash ?? places.state, previous?.signature, entry].join("\n"));
}

function extend({ links, entries }: Links, added: Link[]): Links {
  return {
    links: links.concat(added),
    entries: entries.concat(added.map(({ entry }): Entry => JSON.parse(entry))),
  };
}

/** Whether the table still has its last link, and the stretch whose turn it is. */
function isUnchanged(journal: Journal, { links, turn }: Verified): boolean {
  return [links.length - 1, turn].every((start) => {
    const stretch = links.slice(start, start + LINKS_COMPARED);
    return isDeepStrictEqual(
      selectLinks(journal, links[start - 1]?.seq ?? 0, stretch.at(-1)?.seq ?? 0),
      stretch,
    );
  });
}

function selectLinks(journal: Journal, after: number, upTo: number): Link[] {
  const query = "SELECT * FROM shadow_audit WHERE seq > ? AND seq <= ? ORDER BY seq";
  return journal.sql(query).all(after, upTo) as Link[];
}
