import { runLockFile } from "../../config/places.ts";
import { SECOND } from "../../core/duration.ts";
import type { Journal } from "../../journal/journal.ts";
import { isLocked } from "../../journal/lock.ts";
import { readSchedulerState } from "../scheduler/scheduler-state.ts";
import type { Session } from "../session.ts";

interface Sample {
  labels?: Record<string, string>;
  value: number;
}

export interface Metric {
  name: string;
  type: "gauge" | "counter";
  help: string;
  samples: Sample[];
}

/** Each query's `value` column is the number, and its other columns are the labels. */
const FROM_TABLES: [name: string, type: Metric["type"], help: string, query: string][] = [
  ["events_total", "counter", "Events in the journal.", "SELECT coalesce(max(seq), 0) AS value FROM events"],
  [
    "spent_usd_total",
    "counter",
    "What agents reported as their cost.",
    "SELECT total(usd) AS value FROM spending",
  ],
  [
    "tasks",
    "gauge",
    "Tasks of all runs, by state.",
    "SELECT record ->> 'state' AS state, count(*) AS value FROM tasks GROUP BY 1",
  ],
  [
    "gates_open",
    "gauge",
    "Questions that wait for the operator.",
    "SELECT count(*) AS value FROM gates WHERE state = 'open'",
  ],
  ["queue_tasks", "gauge", "Queue tasks, by state.", "SELECT queue, state, tasks AS value FROM queue_counts"],
  [
    "notices",
    "gauge",
    "Notices in the outbox, by state.",
    "SELECT state, count(*) AS value FROM notices GROUP BY 1",
  ],
  [
    "loops",
    "gauge",
    "Registered loops, by the outcome of their latest tick.",
    `SELECT coalesce(record ->> '$.last.outcome', 'none') AS outcome, count(*) AS value FROM loops
     WHERE NOT record ->> 'isRetired' GROUP BY 1`,
  ],
  [
    "loop_ticks_total",
    "counter",
    "Ticks that loops have begun.",
    "SELECT total(record ->> 'ticks') AS value FROM loops",
  ],
  [
    "loop_missed_slots_total",
    "counter",
    "Slots that loops have missed.",
    "SELECT total(record ->> 'missed') AS value FROM loops",
  ],
];

export function listMetrics(session: Session, now: number): Metric[] {
  const fromTables = FROM_TABLES.map(([name, type, help, query]) => {
    return { name, type, help, samples: readSamples(session.journal, query) };
  });
  const metrics = [
    ...fromTables,
    measureRuns(session),
    ...measureScheduler(session, now),
    ...measureProcess(),
  ];
  return metrics.map((metric) => ({ ...metric, name: `pawl_${metric.name}` }));
}

function readSamples(journal: Journal, query: string): Sample[] {
  const rows = journal.sql(query).all() as Record<string, string>[];
  return rows.map(({ value, ...labels }) => ({ labels, value: Number(value) }));
}

function gauge(name: string, help: string, samples: Sample[]): Metric {
  return { name, type: "gauge", help, samples };
}

function countBy(label: string, values: string[]): Sample[] {
  const counts = new Map<string, number>();
  for (const each of values) counts.set(each, (counts.get(each) ?? 0) + 1);
  return [...counts].map(([each, value]) => ({ labels: { [label]: each }, value }));
}

function measureRuns({ journal, places }: Session): Metric {
  const rows = journal.sql("SELECT id, record ->> '$.ending.outcome' FROM runs").raw().all() as [
    string,
    string | null,
  ][];
  const outcomes = rows.map(
    ([id, outcome]) => outcome ?? (isLocked(runLockFile(places, id)) ? "running" : "crashed"),
  );
  return gauge("runs", "Runs, by the outcome of their latest start.", countBy("outcome", outcomes));
}

function measureScheduler({ places }: Session, now: number): Metric[] {
  const { heartbeatAt = 0, sources = [], chores = [] } = readSchedulerState(places, now).server ?? {};
  const bySource = (isCounted: (chore: (typeof chores)[number]) => boolean): Sample[] =>
    sources.map(({ name }) => ({
      labels: { source: name },
      value: chores.filter((chore) => chore.source === name && isCounted(chore)).length,
    }));
  return [
    gauge("scheduler_heartbeat_timestamp_seconds", "When the scheduler last made a pass.", [
      { value: heartbeatAt / SECOND },
    ]),
    gauge(
      "scheduler_source_up",
      "Whether a source could list its chores.",
      sources.map(({ name, fault }) => ({ labels: { source: name }, value: Number(fault === undefined) })),
    ),
    gauge(
      "chores_running",
      "Chores under way.",
      bySource(({ isRunning }) => isRunning),
    ),
    gauge(
      "chores_waiting",
      "Chores that are due and not under way.",
      bySource(({ isRunning, dueAt }) => !isRunning && dueAt <= heartbeatAt),
    ),
    gauge(
      "chores_failing",
      "Chores whose latest try failed.",
      bySource(({ fault }) => fault !== undefined),
    ),
  ];
}

function measureProcess(): Metric[] {
  const { user, system } = process.cpuUsage();
  const help = "Processor time of the server, without its children.";
  return [
    gauge("server_resident_memory_bytes", "Memory of the server.", [{ value: process.memoryUsage.rss() }]),
    { name: "server_cpu_seconds_total", type: "counter", help, samples: [{ value: (user + system) / 1e6 }] },
  ];
}
