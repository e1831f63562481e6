import type { Journal } from "../journal/journal.ts";
import { readRecords } from "../journal/read-records.ts";
import type { Delivery, Notice, NoticeKind } from "./notice.ts";

/** Which notices a command is about. The parts that are absent do not narrow it. */
export interface Selection {
  /** Each is a scope, or the start of one up to a colon, such as `queue:default`. */
  scopes?: string[];
  kinds?: NoticeKind[];
}

export const UNSENT: Delivery["state"][] = ["pending", "sending"];

const IS_UNSENT = "state IN ('pending', 'sending')";

const SELECTED = `state IN (SELECT value FROM json_each(@states))
  AND (@scopes IS NULL OR EXISTS (SELECT 1 FROM json_each(@scopes) WHERE instr(scope || ':', value || ':') = 1))
  AND (@kinds IS NULL OR kind IN (SELECT value FROM json_each(@kinds)))`;

/** The same test, for a notice that is not in the table yet. */
export function isSelected({ scope, kind }: Notice, selection: Selection): boolean {
  const isInScope = selection.scopes?.some((each) => `${scope}:`.startsWith(`${each}:`)) ?? true;
  return isInScope && (selection.kinds?.includes(kind) ?? true);
}

function valuesOf(
  states: readonly Delivery["state"][],
  { scopes, kinds }: Selection,
): Record<string, string | null> {
  return {
    states: JSON.stringify(states),
    scopes: scopes ? JSON.stringify(scopes) : null,
    kinds: kinds ? JSON.stringify(kinds) : null,
  };
}

function readDeliveries(journal: Journal, clause: string, ...values: unknown[]): Delivery[] {
  return readRecords(journal, `SELECT record FROM notices ${clause}`, ...values);
}

export function readDelivery(journal: Journal, id: string): Delivery | undefined {
  return readDeliveries(journal, "WHERE id = ?", id)[0];
}

/** The newest `limit` of them, oldest first. */
export function listDeliveries(
  journal: Journal,
  states: readonly Delivery["state"][],
  selection: Selection = {},
  limit = -1,
): Delivery[] {
  const values = { ...valuesOf(states, selection), limit };
  return readDeliveries(journal, `WHERE ${SELECTED} ORDER BY seq DESC LIMIT @limit`, values).reverse();
}

/** The lanes with an unsent notice that was queued after the event `afterSeq`. */
export function listBusyLanes(journal: Journal, selection: Selection, afterSeq: number): string[] {
  const lanes = journal
    .sql(`SELECT DISTINCT lane FROM notices WHERE seq > @afterSeq AND ${SELECTED}`)
    .pluck();
  return lanes.all({ ...valuesOf(UNSENT, selection), afterSeq }) as string[];
}

/** Each lane with an unsent notice, and when its oldest is due or its newest came, whichever is later. */
export function listLaneTimes(journal: Journal): { lane: string; dueAt: number }[] {
  const query = `SELECT ends.lane, max(oldest.record ->> 'dueAt', newest.record ->> 'queuedAt') AS dueAt
    FROM (SELECT lane, min(seq) AS first, max(seq) AS last FROM notices WHERE ${IS_UNSENT} GROUP BY lane) AS ends
    JOIN notices AS oldest ON oldest.${IS_UNSENT} AND oldest.lane = ends.lane AND oldest.seq = first
    JOIN notices AS newest ON newest.${IS_UNSENT} AND newest.lane = ends.lane AND newest.seq = last`;
  return journal.sql(query).all() as { lane: string; dueAt: number }[];
}

export function countUnsent(journal: Journal, selection: Selection): number {
  return Number(
    journal.sql(`SELECT count(*) FROM notices WHERE ${SELECTED}`).pluck().get(valuesOf(UNSENT, selection)),
  );
}

/** The oldest unsent notice of each scope in a lane, oldest first. */
export function listScopeHeads(journal: Journal, lane: string, selection: Selection): Delivery[] {
  const heads = `SELECT min(seq) FROM notices WHERE lane = @lane AND ${SELECTED} GROUP BY scope`;
  const values = { ...valuesOf(UNSENT, selection), lane };
  return readDeliveries(journal, `WHERE lane = @lane AND seq IN (${heads}) ORDER BY seq`, values);
}

/** The oldest unsent notice of a lane. Those behind it wait for it. */
export function readLaneHead(journal: Journal, lane: string, selection: Selection): Delivery | undefined {
  const values = { ...valuesOf(UNSENT, selection), lane };
  return readDeliveries(journal, `WHERE lane = @lane AND ${SELECTED} ORDER BY seq LIMIT 1`, values)[0];
}

/** What still waits of a notice's scope and lane, and was queued before it. */
export function listPendingBefore(journal: Journal, id: string): Delivery[] {
  const clause = `WHERE state = 'pending' AND (lane, scope) = (SELECT lane, scope FROM notices WHERE id = @id)
    AND seq < (SELECT seq FROM notices WHERE id = @id) ORDER BY seq`;
  return readDeliveries(journal, clause, { id });
}

export function readLastProgress(journal: Journal, scope: string, lane: string): Delivery | undefined {
  const clause = "WHERE scope = ? AND kind = 'progress' AND lane = ? ORDER BY seq DESC LIMIT 1";
  return readDeliveries(journal, clause, scope, lane)[0];
}

export function readLatestOfScope(journal: Journal, scope: string): Delivery | undefined {
  return readDeliveries(journal, "WHERE scope = ? ORDER BY seq DESC LIMIT 1", scope)[0];
}

/** The notices that asked a gate's question. */
export function listAskings(journal: Journal, gate: string): Delivery[] {
  return readDeliveries(journal, "WHERE gate = ? AND kind = 'gate'", gate);
}

/** Until when the sends so far have used up a rate limit. */
export function readPace(journal: Journal, key: string): number {
  return Number(journal.sql("SELECT until FROM paces WHERE key = ?").pluck().get(key) ?? 0);
}
