import { expect, test } from "vitest";
import { sinkSchema } from "../../src/config/sink-schema.ts";
import { HOUR, MINUTE } from "../../src/core/duration.ts";
import { writeEvents } from "../../src/engine/run-log.ts";
import { verifyJournal } from "../../src/journal/verify-journal.ts";
import { noticeOfGate } from "../../src/outbox/gate-notices.ts";
import { eventOfResult, MOST_TRIES } from "../../src/outbox/retry.ts";
import { destinationOfCommand, type Route, Router } from "../../src/outbox/router.ts";
import { until } from "../support/project.ts";
import { rigOf, serviceOf } from "./rig.ts";

const HOOK = { channel: "hook" };

async function hookRig(settings = {}) {
  const service = await serviceOf("webhook");
  return { service, rig: rigOf({ hook: { ...service.sink, every: undefined, ...settings } }) };
}

test("an event and its notice are durable together or not at all", async () => {
  const { rig } = await hookRig();
  const write = (onWrite) =>
    writeEvents(rig.journal, { listener() {}, onWrite }, () =>
      rig.journal.append("x", [{ type: "run.canceled" }]),
    );
  const queueThenFail = () => {
    rig.queue(HOOK, {});
    throw new Error("The disk is full.");
  };
  expect(() => write(queueThenFail)).toThrow("full");
  expect(rig.journal.head().seq).toBe(0);
  write(() => rig.queue(HOOK, {}));
  expect([...rig.journal.rows()].map(({ type }) => type)).toEqual(["run.canceled", "notice.queued"]);
});

test("a key is queued once, and only progress is throttled, by scope", async () => {
  const { rig } = await hookRig();
  for (const text of ["a", "again"]) rig.queue(HOOK, { key: "same", text });
  for (const text of ["b", "too soon"]) rig.queue(HOOK, { kind: "progress", text });
  rig.queue(HOOK, { kind: "progress", scope: "run:y", text: "c" });
  for (const text of ["d", "e"]) rig.queue(HOOK, { kind: "failure", text });
  rig.clock.now += 30 * MINUTE;
  rig.queue(HOOK, { kind: "progress", text: "f" });
  expect(rig.deliveries().map(({ notice }) => notice.text)).toEqual([..."abcdef"]);
});

test("several drainers send each notice once and in order, and a lane that hangs holds up no other", async () => {
  const { rig, service } = await hookRig();
  service.mishaps.push("swallow");
  rig.queue({ ...HOOK, target: "stuck" }, { text: "stuck" });
  const couriers = [rig.courier(), rig.courier(), rig.courier()];
  for (const courier of couriers) courier.start();
  await until(() => service.received.length === 1);
  for (const text of "abcde") rig.queue(HOOK, { text });
  await until(() => rig.deliveries().at(-1)?.state === "sent");
  await Promise.all(couriers.map((courier) => courier.finish({ waitMs: 0, limitMs: 1 })));
  expect([service.texts(), verifyJournal(rig.journal).problems]).toEqual([["stuck", ..."abcde"], []]);
});

test("a sink's timeout ends a try", async () => {
  const { rig, service } = await hookRig({ timeout: "50ms" });
  service.mishaps.push("swallow");
  rig.queue(HOOK, {});
  await rig.drain();
  expect(rig.deliveries()).toMatchObject([
    { state: "pending", mayRepeat: true, reason: "No answer came in time" },
  ]);
});

test("an open gate gets three hourly reminders and one after a day; a closed one's notice is dropped", async () => {
  const { rig, service } = await hookRig();
  for (const id of ["g1", "g2"]) {
    const gate = { id, key: id, kind: "needs-input", question: "Which?", options: [], operator: "o" };
    rig.journal.append("x", [{ type: "gate.opened", gate }]);
    rig.queue(HOOK, noticeOfGate("run:x", `Task ${id}`, gate));
  }
  rig.journal.append("x", [{ type: "gate.closed", id: "g2" }]);
  const counts: number[] = [];
  for (const afterMs of [0, HOUR - 1, 1, HOUR, HOUR, 20 * HOUR, HOUR, 100 * HOUR]) {
    await rig.drain(afterMs);
    counts.push(service.received.length);
  }
  expect(counts).toEqual([1, 1, 2, 3, 4, 4, 5, 5]);
  expect(service.texts().at(-1)).toMatch(/^Overdue.*24h.*Task g1 waits for you: Which\?/s);
  expect(rig.deliveries()[1].state).toBe("dropped");
});

test("an ending that is sent by itself drops the older news of its scope, but no open question", async () => {
  const { rig, service } = await hookRig();
  const gate = { id: "g1", key: "g1", kind: "needs-input", question: "Which?", options: [], operator: "o" };
  rig.journal.append("x", [{ type: "gate.opened", gate }]);
  rig.queue(HOOK, { kind: "status", text: "Started." });
  rig.queue(HOOK, { kind: "status", text: "Another started.", scope: "run:y" });
  rig.queue(HOOK, { kind: "gate", text: "Which?", gate: "g1" });
  rig.queue(HOOK, { kind: "ending", text: "Waiting." });
  rig.queue(HOOK, { kind: "status", text: "Started again." });

  await rig.courier({ kinds: ["ending"] }).finish({ waitMs: 0 });
  await rig.drain();

  expect(service.texts()).toEqual(["Waiting.", "Another started.", "Which?", "Started again."]);
});

test("the backoff doubles up to an hour, and then the notice fails", () => {
  const result = { is: "deferred", reason: "Down", mayHaveArrived: false } as const;
  const events = [1, 2, 3, 20, MOST_TRIES].map((tries) => eventOfResult({ id: "n", tries }, result, 0));
  const waits = [1000, 2000, 4000, HOUR].map((waitMs) => ({ until: waitMs }));
  expect(events).toMatchObject([...waits, { type: "notice.failed" }]);
});

test("an origin finds its sink by name, type and account, or is refused with the cause", () => {
  // Nothing is sent here, and the address is on loopback all the same.
  const url = "http://127.0.0.1:1";
  const slack = { type: "slack", url, tokenEnv: "A_TOKEN" } as const;
  const sinks = {
    work: { ...slack, account: "w" },
    home: { ...slack, account: "h" },
    unset: { type: "telegram", url, tokenEnv: "B_TOKEN" },
    broken: { type: "webhook", url, tokenEnv: "C_TOKEN" },
    hidden: { type: "webhook", urlEnv: "A_TOKEN" },
    phone: { type: "ntfy", url },
  } as const;
  const find = (to, command?) => {
    const environment = { A_TOKEN: "a", C_TOKEN: "c\n" };
    const route = new Router({ sinks, command, environment, folder: "/" }).find({ target: "t", ...to });
    return "fix" in route ? route.message : route.name;
  };
  expect([find({ channel: "work" }), find({ channel: "slack", account: "h" })]).toEqual(["work", "home"]);
  expect(find({ channel: "ntfy", account: "any" })).toBe("phone");
  expect(find({ channel: "slack" })).toContain("More than one");
  expect(find({ channel: "work", account: "h" })).toContain("No sink");
  expect(find({ channel: "work", target: undefined })).toContain("no target");
  expect(find({ channel: "phone", target: "a/b" })).toContain("not a topic");
  expect(find({ channel: "unset" })).toContain("B_TOKEN is not set");
  expect(find({ channel: "broken" })).toContain("line break");
  expect(find({ channel: "hidden" })).toContain("no http or https URL");

  expect(find({ channel: "other", messageId: "1" }, "cat")).toBe("--notify-command");
  expect(find({ channel: "misspelt" }, "cat")).toContain("No sink");
  expect(find(destinationOfCommand("tee"), "cat")).toContain("for a --notify-command");
});

test.each([
  { type: "slack", token: "xoxb-1" },
  { type: "slack", tokenEnv: "xoxb-1" },
  { type: "slack", tokenEnv: "BOT" },
  { type: "webhook" },
  { type: "webhook", url: "http://me:secret@127.0.0.1/" },
  { type: "ntfy", url: "file:///tmp" },
])("the config refuses %j", (sink) => {
  expect(sinkSchema.safeParse(sink).success).toBe(false);
});

test("commands that end together each have all their output read", async () => {
  const { router } = rigOf({ log: { type: "command", command: "true", readCommand: "echo Done." } });
  const to = { channel: "log" };
  const { sink } = router.find(to) as Route;
  const readInTurn = async () => {
    for (let turn = 0; turn < 10; turn++)
      expect(await sink.readBack({ to }, new AbortController().signal)).toEqual({
        is: "found",
        text: "Done.\n",
      });
  };
  await Promise.all(Array.from({ length: 16 }, readInTurn));
});
