import { expect } from "vitest";
import { examineScheduler } from "../../src/app/scheduler/examine-scheduler.ts";
import { queueChores } from "../../src/app/scheduler/queue-chores.ts";
import { passRecordFile, schedulerLockFile } from "../../src/app/scheduler/scheduler-state.ts";
import { tickOnce } from "../../src/app/scheduler/tick-once.ts";
import { queueLockFile } from "../../src/config/places.ts";
import { HOUR, MINUTE } from "../../src/core/duration.ts";
import { tryLock } from "../../src/journal/lock.ts";
import { register } from "../../src/loops/steer-loop.ts";
import { NOTICE_STATES } from "../../src/outbox/notice.ts";
import { listDeliveries } from "../../src/outbox/outbox-queries.ts";
import { writeRecord } from "../../src/process/files.ts";
import { addTask } from "../../src/queues/add-task.ts";
import { recordFor } from "../../src/queues/record-for.ts";
import { cancelQueueTask } from "../../src/queues/steer-queue.ts";
import { DEFAULT_ADAPTIVE } from "../../src/schedules/adaptive.ts";
import { type Project, test } from "../support/project.ts";
import { schedulerOf } from "./rig.ts";

function queueRigOf(project: Project, config: object = {}) {
  const rig = schedulerOf(project.init({ ".pawl/config.yaml": JSON.stringify(config) }), [queueChores]);
  const { journal, clock } = rig;
  const { task } = addTask(journal, { queue: "default", message: "Fix it" });
  clock.now = task.addedAt;
  const schedule = { kind: "adaptive", ...DEFAULT_ADAPTIVE } as const;
  const body = { kind: "queue", queue: "default" } as const;
  register(
    journal,
    "work",
    { body, flags: {}, schedule, overlap: "skip", catchUp: "latest", notify: ["chat"] },
    clock.now,
  );
  const prove = () => journal.append("loop:work", [{ type: "loop.proven" }]);
  async function reportsAfter(afterMs: number) {
    const list = () =>
      listDeliveries(journal, NOTICE_STATES).filter(({ notice }) => notice.scope === "queue:default");
    const before = list().length;
    await rig.advance(afterMs);
    return list()
      .slice(before)
      .map(({ notice }) => notice.text.split("\n")[0]);
  }
  return { ...rig, task, prove, reportsAfter };
}

test("a scheduled queue reports its backlog every half hour, its draining at once, and then nothing", async ({
  project,
}) => {
  const { journal, task, prove, reportsAfter } = queueRigOf(project);
  expect(await reportsAfter(HOUR)).toEqual([]);
  prove();
  const working = ["Queue default has 1 task to do. Next: q1, Fix it"];
  expect(await reportsAfter(0)).toEqual(working);
  expect(await reportsAfter(29 * MINUTE)).toEqual([]);
  expect(await reportsAfter(10 * HOUR)).toEqual(working);
  cancelQueueTask(journal, task);
  expect(await reportsAfter(0)).toEqual(["Queue default has drained."]);
  expect(await reportsAfter(100 * HOUR)).toEqual([]);
});

test("a queue has a heartbeat only while a live worker is at a task", async ({ project }) => {
  const { session, journal, task, prove, reportsAfter } = queueRigOf(project);
  prove();
  recordFor(journal, task, { type: "queue.started", run: "run", target: "main", holds: false });
  const worker = tryLock(queueLockFile(session.places, "default"));
  const beat = ["Queue default is still working on q1, Fix it, with 0 more in line."];
  expect(await reportsAfter(4 * MINUTE)).toEqual([]);
  expect(await reportsAfter(2 * MINUTE)).toEqual(beat);
  expect(await reportsAfter(5 * MINUTE)).toEqual(beat);
  worker?.release();
  expect(await reportsAfter(10 * MINUTE)).toEqual([]);
});

test("an idle queue reports only when asked to", async ({ project }) => {
  const { journal, task, prove, reportsAfter } = queueRigOf(project, {
    queues: { default: { idleEvery: "4h" } },
  });
  cancelQueueTask(journal, task);
  prove();
  expect(await reportsAfter(3 * HOUR)).toEqual([]);
  expect(await reportsAfter(HOUR)).toEqual(["Queue default is idle."]);
  expect(await reportsAfter(3 * HOUR)).toEqual([]);
});

test("doctor fails when a scheduled queue has work and the scheduler is silent", async ({ project }) => {
  const { session, journal, scheduler, clock, task, prove } = queueRigOf(project);
  const problemsAfter = (afterMs: number) =>
    examineScheduler(session, clock.now + afterMs).flatMap(({ status, message }) =>
      status === "problem" ? message : [],
    );
  expect(problemsAfter(HOUR)).toEqual([]);
  prove();
  expect(problemsAfter(0)).toEqual([expect.stringContaining("no scheduler has ever run")]);
  await tickOnce(scheduler);
  expect(problemsAfter(5 * MINUTE)).toEqual([]);
  expect(problemsAfter(6 * MINUTE)).toEqual([
    expect.stringContaining("1 task to do, and no scheduler has run for 6m"),
  ]);
  cancelQueueTask(journal, task);
  expect(problemsAfter(HOUR)).toEqual([]);

  project.write({ ".pawl/config.yaml": "jobs: many" });
  const lock = tryLock(schedulerLockFile(session.places));
  writeRecord(passRecordFile(session.places, "server"), await scheduler.pass());
  expect(problemsAfter(0)).toEqual([expect.stringMatching(/^queues: .*config\.yaml/)]);
  expect(problemsAfter(HOUR)).toEqual([expect.stringContaining("lives, and has been silent for 1h")]);
  lock?.release();
});
