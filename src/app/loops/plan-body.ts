import type { TaskSpec } from "../../core/contract.ts";
import { count, listSome } from "../../core/text.ts";
import type { EngineEvent } from "../../engine/state/events.ts";
import { isDone, type TaskRecord } from "../../engine/state/task-record.ts";
import { findRun, listTasks, readRun } from "../../engine/store/run-queries.ts";
import type { BodyResult } from "../../loops/body.ts";
import type { Ref } from "../../loops/outcome.ts";
import { applyAmendments } from "../../plans/run/plan-orders.ts";
import { readPull } from "../../pulls/pull-store.ts";
import { type Cleared, preflight } from "../preflight/preflight.ts";
import { runPlan } from "../runs/run-plan.ts";
import { awaitPull, readPullResult } from "./pull-result.ts";
import { explainStop, readLandedEvidence } from "./read-run.ts";
import { boundChoices, boundSpec, type Worksite } from "./worksite.ts";

/** Runs the next few of a plan's unfinished tasks. It is the plan's own run, so what is done stays done. */
export async function workOnPlan(
  { session, host, flags, values }: Worksite,
  plan: string,
): Promise<BodyResult> {
  // The loop tells of its outcome, so the run tells of nothing.
  const options = { ...flags, plan, checks: true, notify: [] };
  const cleared = await preflight(session, options, host);
  const { run, opened } = cleared;
  const records = new Map(listTasks(session.journal, run).map((task) => [task.digest, task]));
  const recordOf = (spec: TaskSpec): TaskRecord | undefined =>
    records.get(applyAmendments(session.journal, run, spec).digest);
  const refs: Ref[] = [{ kind: "run", id: run }];

  // A new start would do it afresh, and ask again for what was refused.
  const rejected = opened.tasks.find((spec) => recordOf(spec)?.approval?.choice === "reject");
  if (rejected !== undefined) {
    const what = `Task ${rejected.id} of ${plan}, which you rejected,`;
    return { kind: "waiting", what, otherwise: "the plan rests until you change or remove that task", refs };
  }

  const done = opened.tasks.filter((spec) => isDone(recordOf(spec) ?? { state: "pending" }));
  const seen = opened.tasks.length + opened.passedOver.length;
  const quiet: BodyResult = {
    kind: "scanned",
    scan: { what: `${seen === 1 ? "task" : "tasks"} of ${plan}, with no change to make`, seen },
  };
  const isAtRest = opened.tasks.length === 0 || readRun(session.journal, run)?.ending?.outcome === "success";
  if (done.length === opened.tasks.length && isAtRest) return quiet;

  // A new start would give it fresh revisions on every tick, or open again what a person has closed.
  const earlier = await awaitPull({ session, host }, run);
  const hasMore = done.length < opened.tasks.length && earlier?.standing.state !== "closed";
  if (earlier?.sighting !== undefined && earlier.standing.state !== "merged" && !hasMore)
    return readPullResult({ session }, earlier);

  const tasks = takeTasks(opened.tasks, done, values.maxItems).map((spec) => boundSpec(spec, values));
  const bounded: Cleared = {
    ...cleared,
    isBounded: true,
    opened: { ...opened, tasks },
    choices: boundChoices(cleared.choices, values),
  };
  const { seq } = session.journal.head();
  await runPlan(session, options, host, async () => bounded);

  const record = findRun(session.journal, run);
  const pull = record.ending?.outcome === "held" ? readPull(session.journal, run) : undefined;
  if (pull !== undefined) return readPullResult({ session }, pull);
  if (record.ending?.outcome !== "success") return explainStop(record);
  const landed = session.journal
    .read<EngineEvent>(run, seq)
    .flatMap(({ event }) => (event.type === "advance.done" ? event.tasks : []));
  if (landed.length === 0) return quiet;
  return {
    kind: "changed",
    what: `Landed ${count(landed.length, "task")} of ${plan} (${listSome(landed)}) on ${record.target}`,
    evidence: await readLandedEvidence(session, record),
    hasBacklog: tasks.length < opened.tasks.length,
    refs,
  };
}

/** The done tasks, and the first few others whose needs are among those taken. */
function takeTasks(all: TaskSpec[], done: TaskSpec[], limit: number): TaskSpec[] {
  const taken = new Set(done.map(({ id }) => id));
  const byWave = all.toSorted((left, right) => (left.wave ?? 0) - (right.wave ?? 0));
  for (let added = 0; added < limit; added += 1) {
    const next = byWave.find(({ id, needs }) => !taken.has(id) && needs.every((need) => taken.has(need)));
    if (next !== undefined) taken.add(next.id);
  }
  return all.filter(({ id }) => taken.has(id));
}
