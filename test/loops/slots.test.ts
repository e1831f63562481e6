import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/core/duration.ts";
import { judgeFleet } from "../../src/loops/judge-health.ts";
import { sightMatters } from "../../src/loops/matters/sight-matters.ts";
import { pause, resume, retire } from "../../src/loops/steer-loop.ts";
import { listCalls, listLoops, listMisses } from "../../src/loops/store/loop-queries.ts";
import { DEFAULT_ADAPTIVE } from "../../src/schedules/adaptive.ts";
import { broken, NOTHING, PROVED, Rig } from "./rig.ts";

const missesOf = ({ journal }: Rig) =>
  listMisses(journal, "a", 10).map(({ count, reason }) => `${count} ${reason}`);

async function started(...args: Parameters<Rig["add"]>) {
  const rig = new Rig().add(...args);
  await rig.run();
  return rig;
}

test("a schedule starts only after a manual tick has passed, and stops when the work changes", async () => {
  const rig = new Rig().add();
  expect([await rig.after(DAY), rig.health()]).toEqual(["idle", "unproven"]);
  await rig.run(broken());
  expect([await rig.after(DAY), rig.health()]).toEqual(["idle", "failing"]);
  await rig.run(NOTHING);
  expect([(await rig.add().after(HOUR)).slot, rig.health()]).toEqual([rig.time, "healthy"]);
  expect(await rig.add({ probe: "true" }).after(DAY)).toBe("idle");
});

test("a tick proves nothing of work that was registered while it ran", async () => {
  const rig = new Rig().add();
  rig.body = async () => rig.add({ body: { kind: "command", command: "new" } }).result;
  await rig.run();
  expect(rig.health()).toBe("unproven");
});

test("after a sleep, one tick runs and the other slots are recorded", async () => {
  const rig = await started();
  rig.time += 4.5 * HOUR;
  expect(rig.health()).toBe("stale");
  await rig.after(0);
  expect([await rig.after(0), rig.runs, missesOf(rig), rig.health()]).toEqual([
    "idle",
    2,
    ["3 late"],
    "drifted",
  ]);
  await rig.after(HOUR / 2);
  expect(rig.health()).toBe("healthy");
});

test("with no catch-up, a late slot is missed too, and the loop is not healthy", async () => {
  const rig = await started({ catchUp: "none" });
  expect([await rig.after(4.5 * HOUR), missesOf(rig), rig.health()]).toEqual(["idle", ["4 late"], "stale"]);
  expect((await rig.after(HOUR / 2 + MINUTE)).outcome).toBe("nothing-needed");
});

test.each([
  ["skip", ["2 overlap"], 2],
  ["wait", ["1 overlap"], 3],
] as const)("slots that fall in a tick follow --overlap %s", async (overlap, misses, runs) => {
  const rig = await started({ overlap, catchUp: "none" });
  rig.body = async () => {
    rig.time += 2.5 * HOUR;
    rig.body = async () => NOTHING;
    return NOTHING;
  };
  await rig.after(HOUR);
  await rig.after(0);
  expect([missesOf(rig), rig.runs, rig.health()]).toEqual([misses, runs, "drifted"]);
});

test("a pause records what was overdue, and its own time has no slots", async () => {
  const rig = await started();
  rig.time += 2 * HOUR;
  rig.steer(pause);
  expect([await rig.after(DAY), rig.health()]).toEqual(["idle", "paused"]);
  rig.steer(resume);
  expect([missesOf(rig), rig.loop().dueAt]).toEqual([["2 late"], rig.time + HOUR]);
  rig.steer(retire);
  expect([listLoops(rig.journal), listCalls(rig.journal, rig.time + DAY)]).toEqual([[], []]);
});

test("a clock that is set back does not stall the loop", async () => {
  const rig = await started();
  rig.time -= 300 * DAY;
  expect([rig.health(), listCalls(rig.journal, rig.time)]).toMatchObject(["drifted", [{ dueAt: rig.time }]]);
  await rig.after(0);
  expect((await rig.after(HOUR)).outcome).toBe("nothing-needed");
});

test("an adaptive loop backs off when idle and speeds up on a backlog", async () => {
  const rig = await started({ schedule: { kind: "adaptive", ...DEFAULT_ADAPTIVE } });
  const waits = [];
  for (const result of [NOTHING, NOTHING, { ...PROVED, hasBacklog: true }, PROVED]) {
    await rig.after((rig.loop().dueAt ?? 0) - rig.time, result);
    waits.push(((rig.loop().dueAt ?? 0) - rig.time) / MINUTE);
  }
  expect([waits, missesOf(rig)]).toEqual([[20, 40, 20, 20], []]);
});

test("an open tick is healthy only while its runner lives and is within its time", async () => {
  const rig = await started({}, "timeout: 1h");
  const healths: string[] = [];
  rig.body = async () => {
    healths.push(rig.health(true), rig.health(false));
    rig.time += 2 * HOUR;
    healths.push(rig.health(true));
    return NOTHING;
  };
  await rig.after(HOUR);
  expect(healths).toEqual(["healthy", "failing", "stale"]);
});

test("an answer is acted on at once, and the slots stay where they are", async () => {
  const rig = await started({ schedule: { kind: "interval", everyMs: DAY } }, "approval: always");
  const { dueAt, last = { refs: [] } } = rig.loop();
  expect(await rig.after(HOUR)).toBe("idle");
  rig.answer(last, "approve");
  expect(listCalls(rig.journal, rig.time)).toMatchObject([{ dueAt: rig.time }]);
  expect([(await rig.after(0)).outcome, rig.runs]).toEqual(["nothing-needed", 1]);
  expect(listCalls(rig.journal, rig.time)).toMatchObject([{ dueAt }]);

  rig.answer(await rig.after(DAY), "pause");
  expect([await rig.after(0), rig.health(), listCalls(rig.journal, rig.time)]).toEqual([
    "idle",
    "paused",
    [],
  ]);
});

test("the gate of a body's run is shown as waiting, and its answer calls for one tick only", async () => {
  const rig = new Rig().add();
  const gate = { id: "g1", key: "k", question: "Land it?", options: [{ name: "yes" }], operator: "operator" };
  rig.journal.append("run", [{ type: "gate.opened", gate }]);
  const refs = [{ kind: "gate" as const, id: "g1" }];
  await rig.run({ kind: "waiting", what: "It", otherwise: "it rests", refs });
  expect(sightMatters(rig.journal, rig.loop())).toMatchObject([{ what: "Land it?" }]);
  rig.answer({ refs }, "yes");
  expect(sightMatters(rig.journal, rig.loop())).toEqual([]);
  expect([(await rig.after(0)).tick, await rig.after(0)]).toEqual([2, "idle"]);
});

test("a failing loop's remedy is one that would work", async () => {
  const rig = new Rig().add();
  await rig.run(broken());
  expect(rig.diagnose().remedy).not.toContain("close");
  expect((await rig.tracker.get("1"))?.body).toContain("Once it is restored, run `pawl loop run a`.");
  await rig.run(NOTHING);
  await rig.after(HOUR, broken());
  expect(rig.diagnose().remedy).toContain("close #2");
  await rig.tracker.close("2", "completed");
  expect(rig.diagnose().remedy).toMatch(/^No escalation is open/);
});

test("a loop that cron drives is not stale while it waits for the next minute", async () => {
  const rig = await started({ schedule: { kind: "interval", everyMs: 5 * MINUTE } });
  rig.time += 6 * MINUTE;
  expect([rig.health(), rig.diagnose({ isTicked: true }).health]).toEqual(["stale", "healthy"]);
  rig.time += MINUTE;
  expect(rig.diagnose({ isTicked: true }).health).toBe("stale");
});

test("a pause is no silence that would retire a loop", async () => {
  const rig = await started();
  rig.steer(pause);
  rig.time += 40 * DAY;
  rig.steer(resume);
  expect((await rig.after(HOUR)).outcome).toBe("nothing-needed");
});

test("the fleet is as well as its worst loop", () => {
  const fleets = [["healthy"], ["healthy", "paused"], ["unproven", "drifted"]] as const;
  expect(fleets.map((healths) => judgeFleet([...healths]))).toEqual([
    "healthy",
    "partial",
    "attention-needed",
  ]);
});

test("the scheduler's question is answered from indexes, with the due loops and only the next other", async () => {
  const rig = new Rig();
  for (const name of ["a", "b", "c", "d"]) {
    await rig.add({}, "", name).run(NOTHING, name);
    rig.time += 10 * MINUTE;
  }
  const queries: string[] = [];
  const sql = rig.journal.sql.bind(rig.journal);
  rig.journal.sql = (text) => sql(queries[queries.push(text) - 1] ?? "");
  expect(listCalls(rig.journal, rig.time + 35 * MINUTE).map(({ name }) => name)).toEqual(["a", "b", "c"]);
  const plan = sql(`EXPLAIN QUERY PLAN ${queries[0]}`).all({ now: 0 }) as { detail: string }[];
  expect(plan.filter(({ detail }) => /^SCAN loops$|TEMP B-TREE/.test(detail))).toEqual([]);
});
