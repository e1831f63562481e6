import { InputError } from "../../core/errors.ts";
import type { Journal } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";
import type { Loop, Miss, Tick } from "../loop.ts";

/** Names match whatever their letter case, as their runbooks' files may. */
export function readLoop(journal: Journal, name: string): Loop | undefined {
  return readRecords<Loop>(journal, "SELECT record FROM loops WHERE name = ?", name)[0];
}

export function findLoop(journal: Journal, name: string): Loop {
  const loop = readLoop(journal, name);
  if (loop !== undefined) return loop;
  throw new InputError(
    {
      message: `There is no loop "${name}".`,
      fix: "Run `pawl loop status` for their names, or add it with `pawl loop add`.",
    },
    "not-found",
  );
}

export function findRegisteredLoop(journal: Journal, name: string): Loop {
  const loop = findLoop(journal, name);
  if (!loop.isRetired) return loop;
  throw new InputError(
    {
      message: `The loop ${loop.name} was torn down.`,
      fix: "Register it again with `pawl loop add`. Its runbook and history are kept.",
    },
    "refused",
  );
}

/** The fleet: whatever is registered. */
export function listLoops(journal: Journal): Loop[] {
  return listEveryLoop(journal).filter((loop) => !loop.isRetired);
}

/** Also those that were torn down. */
export function listEveryLoop(journal: Journal): Loop[] {
  return readRecords(journal, "SELECT record FROM loops ORDER BY name");
}

export function countLoops(journal: Journal): number {
  return Number(journal.sql("SELECT count(*) FROM loops WHERE NOT record ->> '$.isRetired'").pluck().get());
}

/** Newest first. */
export function listTicks(journal: Journal, name: string, limit: number): Tick[] {
  const query = "SELECT record FROM loop_ticks WHERE loop = ? ORDER BY tick DESC LIMIT ?";
  return readRecords(journal, query, name, limit);
}

export function readTick(journal: Journal, name: string, tick: number): Tick | undefined {
  return readRecords<Tick>(
    journal,
    "SELECT record FROM loop_ticks WHERE loop = ? AND tick = ?",
    name,
    tick,
  )[0];
}

/** Newest first. */
export function listMisses(journal: Journal, name: string, limit: number): Miss[] {
  const query = "SELECT record FROM loop_misses WHERE loop = ? ORDER BY seq DESC LIMIT ?";
  return readRecords(journal, query, name, limit);
}

interface Call {
  name: string;
  dueAt: number;
  /** It has a tick with no outcome, whose runner may be dead. */
  isOpen: boolean;
}

/** The loops that need a runner now, and the first that will. It reads indexes only, however large the fleet. */
export function listCalls(journal: Journal, now: number): Call[] {
  const query = `
    SELECT name, due, open FROM loops WHERE due <= @now AND open IS NULL
    UNION ALL SELECT name, @now, open FROM loops WHERE floor > @now AND open IS NULL
    UNION ALL SELECT name, @now, open FROM loops WHERE open IS NOT NULL
    UNION ALL SELECT * FROM (
      SELECT name, due, open FROM loops WHERE due > @now AND floor <= @now AND open IS NULL ORDER BY due LIMIT 1)
    UNION ALL SELECT name, min(due, @now), open FROM loops
      WHERE gate IS NOT NULL AND (SELECT state FROM gates WHERE id = gate) = 'answered'`;
  const rows = journal.sql(query).all({ now }) as { name: string; due: number; open: number | null }[];
  const calls = rows.map(({ name, due, open }) => ({ name, dueAt: due, isOpen: open !== null }));
  return [...new Map(calls.map((call) => [call.name, call])).values()];
}
