import { section } from "../../core/markdown.ts";
import { oneLine } from "../../core/text.ts";
import type { GateEvent } from "../../gates/gate.ts";
import { findGate } from "../../gates/gate-store.ts";
import type { StoredEvent } from "../../journal/event.ts";
import type { Journal, Projection } from "../../journal/journal.ts";
import type { QueueEvent } from "../queue-events.ts";
import { findQueueTask, readQueueTaskOfRun } from "./queue-queries.ts";

interface Fact {
  queue: string;
  kind: "decision" | "failure" | "completion";
  text: string;
}

const LONGEST_FACT = 240;

// A failure is worth telling only once it has come back.
const RECALLED = [
  { kind: "decision", label: "Decided", fewestTimes: 1, most: 6 },
  { kind: "failure", label: "Recurring failure", fewestTimes: 2, most: 3 },
  { kind: "completion", label: "Verified", fewestTimes: 1, most: 3 },
];

/** What a queue has learned, a line a fact. Output and the agents' own words never get in. */
export const memoryProjection: Projection = {
  name: "queue-memory",
  tables: ["queue_facts"],
  migrations: [
    `CREATE TABLE queue_facts (
       queue TEXT NOT NULL, text TEXT NOT NULL, kind TEXT NOT NULL, times INTEGER NOT NULL, seen INTEGER NOT NULL,
       PRIMARY KEY (queue, text));
     CREATE INDEX queue_facts_by_age ON queue_facts (queue, kind, seen);`,
  ],
  apply(journal, stored) {
    const fact = distil(journal, stored as StoredEvent<QueueEvent | GateEvent>);
    if (fact === undefined) return;
    journal
      .sql(`INSERT INTO queue_facts VALUES (?, ?, ?, 1, ?)
            ON CONFLICT DO UPDATE SET times = times + 1, seen = excluded.seen`)
      .run(fact.queue, oneLine(fact.text, LONGEST_FACT), fact.kind, stored.seq);
  },
};

function distil(journal: Journal, { event, stream }: StoredEvent<QueueEvent | GateEvent>): Fact | undefined {
  if (event.type === "gate.answered" && event.answer.text !== undefined) {
    const task = readQueueTaskOfRun(journal, stream);
    const question = oneLine(findGate(journal, event.id).question, LONGEST_FACT / 2);
    return task && { queue: task.queue, kind: "decision", text: `${question} Answer: ${event.answer.text}` };
  }
  if (event.type === "queue.decided" && event.approval.text !== undefined) {
    const { queue, title } = findQueueTask(journal, event.id);
    return {
      queue,
      kind: "decision",
      text: `${event.approval.choice} on "${title}": ${event.approval.text}`,
    };
  }
  if (event.type !== "queue.judged") return undefined;

  const { queue, id, title, state } = findQueueTask(journal, event.id);
  const { failure, isUnverified, outcome } = event.judgement;
  if (failure !== undefined) return { queue, kind: "failure", text: failure.message };
  if (state !== "done" || isUnverified) return undefined;
  const whereabouts = outcome === "ready_to_apply" ? " Its changes are here only if they were applied." : "";
  return { queue, kind: "completion", text: `${id} passed its checks: ${title}.${whereabouts}` };
}

export function recallFacts(journal: Journal, queue: string): string[] {
  const query = journal.sql(
    "SELECT text, times FROM queue_facts WHERE queue = ? AND kind = ? AND times >= ? ORDER BY seen DESC LIMIT ?",
  );
  return RECALLED.flatMap(({ kind, label, fewestTimes, most }) => {
    const facts = query.all(queue, kind, fewestTimes, most) as { text: string; times: number }[];
    return facts.map(({ text, times }) => `${label}${times > 1 ? ` (${times} times)` : ""}: ${text}`);
  });
}

/** For an agent's prompt. Empty while the queue has learned nothing. */
export function describeMemory(journal: Journal, queue: string): string {
  const facts = recallFacts(journal, queue).map((fact) => `- ${fact}`);
  return section("From earlier tasks in this queue", facts.join("\n"));
}
