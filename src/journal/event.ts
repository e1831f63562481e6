import { sha256 } from "../core/digest.ts";

export interface Event {
  type: string;
}

export interface StoredEvent<E extends Event = Event> {
  seq: number;
  /** Epoch milliseconds. */
  at: number;
  /** What the event belongs to, such as a run's id. */
  stream: string;
  event: E;
}

export interface EventRow {
  seq: number;
  at: number;
  stream: string;
  type: string;
  data: string;
  hash: string;
}

export const CHAIN_START = "";

export function hashRow(
  previousHash: string,
  { seq, at, stream, type, data }: Omit<EventRow, "hash">,
): string {
  return sha256([previousHash, seq, at, stream, type, data].join("\n"));
}

export function parseRow<E extends Event>({ seq, at, stream, data }: Omit<EventRow, "hash">): StoredEvent<E> {
  return { seq, at, stream, event: JSON.parse(data) };
}
