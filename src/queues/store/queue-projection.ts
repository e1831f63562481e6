import type { StoredEvent } from "../../journal/event.ts";
import type { Journal, Projection } from "../../journal/journal.ts";
import type { QueueEvent } from "../queue-events.ts";
import { isCurrent, type QueueTask } from "../queue-task.ts";
import { RUN_REDUCERS, reduceQueueTask } from "../reduce-queue-task.ts";
import { messageKeyOf, readQueueTask, readQueueTaskOfRun } from "./queue-queries.ts";

export const queueProjection: Projection = {
  name: "queues",
  tables: ["queue_tasks", "queue_counts", "queue_messages"],
  migrations: [
    `CREATE TABLE queue_tasks (
       number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, queue TEXT NOT NULL, state TEXT NOT NULL,
       priority INTEGER NOT NULL, run TEXT, changed INTEGER NOT NULL, is_current INTEGER NOT NULL,
       wakes INTEGER, record TEXT NOT NULL);
     CREATE INDEX queue_tasks_in_order ON queue_tasks (queue, state, priority DESC, number);
     CREATE INDEX queue_tasks_by_run ON queue_tasks (run) WHERE run IS NOT NULL;
     CREATE INDEX queue_tasks_begun ON queue_tasks (queue, state, changed) WHERE run IS NOT NULL;
     CREATE INDEX queue_tasks_current ON queue_tasks (queue, changed) WHERE is_current;
     CREATE INDEX queue_tasks_asleep ON queue_tasks (queue, wakes) WHERE wakes IS NOT NULL;
     CREATE TABLE queue_counts (
       queue TEXT NOT NULL, state TEXT NOT NULL, tasks INTEGER NOT NULL, PRIMARY KEY (queue, state)) WITHOUT ROWID;
     CREATE TABLE queue_messages (key TEXT PRIMARY KEY, task TEXT NOT NULL) WITHOUT ROWID;`,
  ],
  apply(journal, stored) {
    if (stored.event.type.startsWith("queue.")) projectQueueEvent(journal, stored as StoredEvent<QueueEvent>);
    const follow = RUN_REDUCERS[stored.event.type];
    const task = follow && readQueueTaskOfRun(journal, stored.stream);
    if (follow && task) store(journal, task, follow(task), stored.seq);
  },
};

function projectQueueEvent(journal: Journal, { event, at, seq }: StoredEvent<QueueEvent>): void {
  const before = readQueueTask(journal, event.id);
  store(journal, before, reduceQueueTask(before, event, at), seq);

  if (event.type !== "queue.added" && event.type !== "queue.amended") return;
  const { origin } = event.type === "queue.added" ? event.request : event.amendment;
  // A revision inherits its origin, and the message stays with the task that it made.
  if (origin !== undefined)
    journal.sql("INSERT OR IGNORE INTO queue_messages VALUES (?, ?)").run(messageKeyOf(origin), event.id);
}

function store(journal: Journal, before: QueueTask | undefined, task: QueueTask, seq: number): void {
  const { number, id, queue, state, priority, run = null } = task;
  const wakes = (state === "parked" && task.parking?.until) || null;
  journal
    .sql("REPLACE INTO queue_tasks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
    .run(number, id, queue, state, priority, run, seq, Number(isCurrent(task)), wakes, JSON.stringify(task));

  // Counted here, so that a status costs the same however long the queue is.
  const addToCount = journal.sql(
    "INSERT INTO queue_counts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET tasks = tasks + excluded.tasks",
  );
  if (before !== undefined) addToCount.run(queue, before.state, -1);
  addToCount.run(queue, state, 1);
}
