import { expect } from "vitest";
import type { Chore } from "../../src/app/scheduler/chore.ts";
import { keepScheduling } from "../../src/app/scheduler/keep-scheduling.ts";
import { outboxChores } from "../../src/app/scheduler/outbox-chores.ts";
import { isDriving, readSchedulerState, schedulerLockFile } from "../../src/app/scheduler/scheduler-state.ts";
import { tickOnce } from "../../src/app/scheduler/tick-once.ts";
import { HOUR, MINUTE, SECOND } from "../../src/core/duration.ts";
import { tryLock } from "../../src/journal/lock.ts";
import { noticeOfGate } from "../../src/outbox/gate-notices.ts";
import { queueNotices } from "../../src/outbox/queue-notices.ts";
import { test, until } from "../support/project.ts";
import { schedulerOf } from "./rig.ts";

const orderOf = (id: string, dueAt: number, isUrgent = false): Chore => ({
  id,
  dueAt,
  isUrgent,
  order: { operation: id, input: {} },
});

test("children are capped, the longest overdue go first, and urgent ones do not wait", async ({
  project,
}) => {
  let chores = [
    orderOf("c", 3),
    orderOf("a", 1),
    orderOf("a", 1),
    orderOf("b", 2),
    orderOf("urgent", 4, true),
  ];
  const ends = new Map<string, (value?: unknown) => void>();
  const started: string[] = [];
  const { scheduler } = schedulerOf(project.init(), [{ name: "s", list: () => chores }], ({ operation }) => {
    started.push(operation);
    return new Promise((resolve) => ends.set(operation, resolve));
  });
  await scheduler.pass();
  await scheduler.pass();
  expect(started).toEqual(["a", "b", "urgent"]);

  chores = chores.filter(({ id }) => id !== "a");
  ends.get("a")?.();
  await until(() => scheduler.hasNews);
  await scheduler.pass();
  expect(started).toEqual(["a", "b", "urgent", "c"]);
});

test("a chore that fails or gets nowhere is backed off from, and a broken source stops no other", async ({
  project,
}) => {
  const tries = { failing: 0, stuck: 0 };
  const fail = () => {
    throw new Error("No disk.");
  };
  const { advance, log, clock } = schedulerOf(project.init(), [
    { name: "broken", list: fail },
    {
      name: "s",
      list: ({ now }) => [
        { id: "failing", dueAt: now, perform: () => void (++tries.failing && fail()) },
        { id: "stuck", dueAt: 0, perform: () => void tries.stuck++ },
      ],
    },
  ]);
  const waits: number[] = [];
  let record = await advance();
  for (const _ of Array(5)) {
    waits.push(record.nextWakeAt - clock.now);
    record = await advance(record.nextWakeAt - clock.now);
  }
  expect(waits).toEqual([1, 2, 4, 8, 16].map((seconds) => seconds * SECOND));
  for (const _ of Array(10)) await advance(5 * MINUTE);
  await advance(-HOUR);
  expect(tries).toEqual({ failing: 17, stuck: 17 });
  expect(record).toMatchObject({
    sources: [{ fault: "No disk." }, { fault: undefined }],
    chores: [{ fault: "No disk." }, {}],
  });
  expect(log).toHaveLength(2);
});

test("it wakes after a sleep and when the journal changes, and its state tells alive from beating", async ({
  project,
}) => {
  const done: string[] = [];
  const once = (id: string, dueAt: number) =>
    done.includes(id) ? [] : [{ id, dueAt, perform: () => void done.push(id) }];
  const rig = schedulerOf(project.init(), [
    {
      name: "s",
      list: ({ session }) => [
        ...once("timed", start + HOUR),
        ...(session.journal.head().seq ? once("news", 0) : []),
      ],
    },
  ]);
  const { session, scheduler, clock, stop, journal } = rig;
  const start = clock.now;
  const stateAt = (afterMs: number) => readSchedulerState(session.places, clock.now + afterMs);
  const lock = tryLock(schedulerLockFile(session.places));
  let ended = Promise.resolve();
  await new Promise<void>((onReady) => {
    ended = keepScheduling(scheduler, stop.signal, onReady);
  });
  expect([isDriving(stateAt(0), "s"), isDriving(stateAt(0), "other")]).toEqual([true, false]);
  expect(stateAt(2 * MINUTE)).toMatchObject({ isAlive: true, isBeating: false });

  journal.append("x", [{ type: "note" }]);
  clock.now += SECOND;
  await until(() => done.length === 1);
  clock.now += HOUR;
  await until(() => done.length === 2);
  expect(done).toEqual(["news", "timed"]);
  stop.abort();
  await ended;
  lock?.release();
  expect(stateAt(0)).toMatchObject({ isAlive: false, isBeating: false });
});

test("a tick does each due chore once, past the cap, and then the brief work that they left", async ({
  project,
}) => {
  let [owed, sent] = [1, 0];
  const send = () => {
    sent = owed;
  };
  const { scheduler, clock } = schedulerOf(
    project.init(),
    [
      {
        name: "s",
        list: ({ now }) => [
          ...["a", "b", "c"].map((id) => orderOf(id, now)),
          orderOf("later", start + SECOND),
        ],
      },
      { name: "outbox", list: () => (owed > sent ? [{ id: "send", dueAt: owed, perform: send }] : []) },
    ],
    async ({ operation }) => {
      await until(() => sent > 0);
      clock.now += MINUTE;
      owed += 1;
      if (operation === "b") throw new Error("No agent.");
    },
  );
  const start = clock.now;
  const { done } = await tickOnce(scheduler);
  expect(Object.fromEntries(done.map(({ id, fault }) => [id, fault ?? "ok"]))).toEqual({
    a: "ok",
    b: "No agent.",
    c: "ok",
    send: "ok",
  });
  expect(sent).toBe(4);
});

test("the outbox's chores retry a notice, remind of its gate and wait for a missing sink", async ({
  project,
}) => {
  const sinks = (names: string[]) => ({
    ".pawl/config.yaml": JSON.stringify({
      sinks: Object.fromEntries(
        names.map((name) => [
          name,
          { type: "command", command: `test -e "$OUT/up" && echo >> "$OUT/${name}" sent` },
        ]),
      ),
    }),
  });
  const { advance, journal, clock } = schedulerOf(project.init(sinks(["chat"])), [outboxChores]);
  const gate = { id: "g1", key: "g1", kind: "needs-input", question: "Which?", options: [], operator: "o" };
  journal.append("x", [{ type: "gate.opened", gate }]);
  const destinations = [{ channel: "chat" }, { channel: "later" }];
  queueNotices(journal, { destinations }, [noticeOfGate("run:x", "Task 1", gate)], clock.now);
  // It is already on its sixth try, so that the next is too far off to stay for.
  journal.sql("UPDATE notices SET record = json_set(record, '$.tries', 5)").run();

  await advance();
  project.release("up");
  const counts: number[] = [];
  for (const afterMs of [SECOND, MINUTE, HOUR, MINUTE, 30 * HOUR, 30 * HOUR]) {
    await advance(afterMs);
    counts.push(project.lines("chat").length);
  }
  expect(counts).toEqual([0, 1, 2, 2, 3, 3]);

  project.write(sinks(["chat", "later"]));
  expect((await advance(5 * MINUTE)).chores).toEqual([]);
  expect(project.lines("later")).toHaveLength(2);
});
