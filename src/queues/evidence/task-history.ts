import { describeCheck } from "../../core/contract.ts";
import type { EngineEvent, EventOf } from "../../engine/state/events.ts";
import { findRun, findTask } from "../../engine/store/run-queries.ts";
import type { StoredEvent } from "../../journal/event.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Case } from "../judge-run.ts";

export type History = StoredEvent<EngineEvent>[];

/** The events of a run that bear on one of its tasks: its own, and those of the run as a whole. */
export function readHistory(journal: Journal, run: string, task: string): History {
  return journal.read<EngineEvent>(run).filter(({ event }) => {
    const about = event.type === "gate.opened" ? event.gate : event;
    const owner = "task" in about ? about.task : undefined;
    return owner === undefined || owner === task;
  });
}

export function eventsOf<Type extends EngineEvent["type"]>(history: History, type: Type): EventOf<Type>[] {
  return history.map(({ event }) => event).filter((event): event is EventOf<Type> => event.type === type);
}

export function gatherCase(journal: Journal, run: string, id: string, holds: boolean): Case {
  const history = readHistory(journal, run, id);
  const contract = eventsOf(history, "task.defined").at(-1)?.spec.contract;
  return {
    run: findRun(journal, run),
    task: findTask(journal, run, id),
    checks: contract?.checks.map(describeCheck) ?? [],
    evidence: eventsOf(history, "check.ran").map(({ evidence }) => evidence),
    holds,
  };
}
