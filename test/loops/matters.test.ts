import { describe, expect, test } from "vitest";
import { DAY, HOUR } from "../../src/core/duration.ts";
import { listGates } from "../../src/gates/gate-store.ts";
import { changeCadence, retire } from "../../src/loops/steer-loop.ts";
import { broken, found, NOTHING, PROVED, Rig } from "./rig.ts";

const noticesOf = ({ journal }: Rig) =>
  journal.read("outbox").map(({ event }) => (event as unknown as { notice: { text: string } }).notice.text);

describe("escalation", () => {
  test("files the six fields under both labels, and tells of it, once for each cause", async () => {
    const rig = new Rig().add();
    for (const cause of ["disk", "disk", "key", "disk"]) await rig.run(broken(cause));
    const items = await rig.items();
    expect(items.map(({ labels }) => labels)).toEqual(Array(2).fill(["status:blocked", "human-needed"]));
    expect(items[0]?.body.match(/(?<=^## ).*/gm)).toEqual([
      "Current state",
      "Work already attempted",
      "Evidence",
      "Risk of inaction",
      "Smallest unresolved choice",
      "How to answer",
    ]);
    expect(noticesOf(rig)).toHaveLength(2);
  });

  test("three failures hold the body back, and closing the item resumes it", async () => {
    const rig = new Rig().add();
    await rig.run();
    for (let slot = 0; slot < 5; slot++) await rig.after(HOUR, broken());
    expect([rig.runs, rig.loop().last?.summary]).toEqual([
      4,
      expect.stringContaining("nothing runs until #1 is closed"),
    ]);
    await rig.tracker.close("1", "completed");
    expect((await rig.after(HOUR, NOTHING)).outcome).toBe("nothing-needed");
    expect(rig.health()).toBe("healthy");
    await rig.after(DAY, broken());
    expect((await rig.tracker.get("2"))?.body).toContain(
      "#1 was closed on 2027-01-04. It broke again on 2027-01-05.",
    );
  });

  test("a loop that is torn down during its tick files nothing", async () => {
    const rig = new Rig().add();
    rig.body = async () => {
      rig.steer(retire);
      return broken();
    };
    expect([(await rig.run()).outcome, await rig.items()]).toEqual(["recovery-required", []]);
  });

  test("a fault that passes closes its own item, but not on a probe's word", async () => {
    const rig = new Rig().add({ probe: "true" });
    await rig.run(broken());
    rig.hasWork = false;
    await rig.run(NOTHING);
    expect([rig.runs, (await rig.tracker.get("1"))?.state]).toEqual([2, "closed"]);
    expect([(await rig.run()).outcome, rig.runs]).toEqual(["nothing-needed", 2]);
  });

  test.each([found({ title: "Fix it" }), broken()])(
    "with no tracker it goes to the inbox and outbox",
    async (result) => {
      const rig = new Rig().add();
      await rig.run();
      rig.isTrackerDown = true;
      const tick = await rig.after(HOUR, result);
      await rig.after(HOUR);
      const packet = expect.stringContaining("## Smallest unresolved choice");
      expect(tick.outcome).toBe("recovery-required");
      expect(listGates(rig.journal, { all: true })).toMatchObject([{ id: tick.refs[0]?.id, detail: packet }]);
      expect(noticesOf(rig)).toEqual([packet]);

      rig.answer(tick, "pause");
      expect([await rig.after(HOUR), rig.health()]).toEqual(["idle", "paused"]);
    },
  );
});

describe("the approval boundary", () => {
  test("one yes lets one tick through, and is void when the body changes", async () => {
    const rig = new Rig().add({}, "approval: always");
    const asked = await rig.run();
    expect(asked.summary).toMatch(
      /is waiting on you at gate g\w+; the loop does nothing until you answer\.$/,
    );
    expect([(await rig.after(HOUR)).refs, rig.runs]).toEqual([asked.refs, 0]);
    rig.answer(asked, "approve");
    expect((await rig.after(HOUR)).outcome).toBe("nothing-needed");

    rig.answer(await rig.after(HOUR), "approve");
    rig.add({ body: { kind: "command", command: "deploy" } }, "approval: always");
    expect([(await rig.run()).outcome, rig.runs]).toEqual(["approval-requested", 1]);
  });

  test("a body's question is answered to its next tick, once", async () => {
    const rig = new Rig().add();
    rig.answer(await rig.run({ kind: "asked", question: "Which?" }), "The blue one");
    const answers: unknown[] = [];
    rig.body = async ({ answer }) => {
      answers.push(answer);
      return NOTHING;
    };
    await rig.run();
    await rig.run();
    expect(answers).toEqual(["The blue one", undefined]);
  });
});

describe("candidates", () => {
  test("are filed once, within the bound", async () => {
    const rig = new Rig().add({}, "maxItems: 2");
    const all = found({ title: "One" }, { title: " ONE " }, { title: "Two" }, { title: "Three" });
    expect((await rig.run(all)).summary).toContain('#1 "One", #2 "Two" (1 left for later)');
    await rig.run();
    expect((await rig.run()).summary).toBe("Scanned 12 files; nothing to propose (3 already open).");
  });

  test("a declined one needs later evidence, and a completed one may regress", async () => {
    const rig = new Rig().add();
    const before = rig.time;
    await rig.run(found({ title: "Declined" }, { title: "Completed" }));
    rig.time += DAY;
    await rig.tracker.close("1", "not-planned");
    await rig.tracker.close("2", "completed");
    for (const evidenceAt of [undefined, before])
      expect((await rig.after(DAY, found({ title: "declined", evidenceAt }))).outcome).toBe("nothing-needed");

    await rig.run(found({ title: "Declined", evidenceAt: rig.time }, { title: "Completed" }));
    expect((await rig.tracker.list()).map(({ body }) => body.split("\n")[0])).toEqual([
      "#1 was declined on 2027-01-05. This evidence is from 2027-01-07.",
      "#2 was completed on 2027-01-05. This evidence is from 2027-01-07.",
    ]);
  });
});

describe("retirement", () => {
  const daily = { schedule: { kind: "interval", everyMs: DAY } as const };

  test("is proposed once after a quiet window, and changes nothing by itself", async () => {
    const rig = new Rig().add(daily);
    await rig.run();
    expect((await rig.after(29 * DAY)).outcome).toBe("nothing-needed");
    expect((await rig.after(DAY)).summary).toBe("It has produced nothing in 30d; proposed teardown in #1.");
    expect((await rig.after(DAY)).outcome).toBe("policy-obsolete");
    expect([await rig.items(), rig.health()]).toMatchObject([
      [{ body: expect.stringContaining("found 0") }],
      "healthy",
    ]);
  });

  test("once declined, it is proposed again only after new work and a new silence", async () => {
    const rig = new Rig().add(daily);
    await rig.run();
    await rig.after(30 * DAY);
    await rig.tracker.close("1", "not-planned");
    expect((await rig.after(100 * DAY)).outcome).toBe("nothing-needed");
    await rig.after(DAY, PROVED);
    expect((await rig.after(29 * DAY, NOTHING)).outcome).toBe("nothing-needed");
    expect((await rig.after(DAY)).refs).toMatchObject([{ id: "#2" }]);
  });

  test("follows the tracker, the cadence and the runbook", async () => {
    const rig = new Rig().add(daily);
    await rig.run();
    rig.time += 20 * DAY;
    await rig.tracker.file({
      title: "Filed from another clone",
      body: "",
      marker: "pawl:loop:a:candidate:1",
    });
    expect((await rig.after(20 * DAY)).outcome).toBe("nothing-needed");
    changeCadence(rig.journal, "a", { kind: "interval", everyMs: 7 * DAY }, rig.time);
    expect((await rig.after(21 * DAY)).outcome).toBe("nothing-needed");
    rig.frontMatter.set("a", "retireAfter: never");
    expect((await rig.after(70 * DAY)).outcome).toBe("nothing-needed");

    rig.frontMatter.set("a", "");
    rig.isTrackerDown = true;
    expect((await rig.after(7 * DAY)).summary).toMatch(/^Tracker unreadable .* nothing to propose\.$/);
    rig.isTrackerDown = false;
    expect((await rig.after(7 * DAY)).summary).toContain("nothing in 42d");
  });
});
