import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { broken, found, NOTHING, PROVED, Rig } from "./rig.ts";

describe("summaries", () => {
  test.each([
    [NOTHING, "nothing-needed", "Scanned 12 files; nothing to propose."],
    [
      found({ title: "Fix it" }),
      "candidate-proposed",
      'Proposed #1 "Fix it"; nothing is built until you mark it ready.',
    ],
    [PROVED, "change-proved", "Raised coverage; `npm test` passed on tree aaaaaaaa."],
    [broken(), "recovery-required", "The disk is gone; filed #1, which says how to restore it."],
  ])("each holds what its outcome requires", async (result, outcome, summary) => {
    expect(await new Rig().add().run(result)).toMatchObject({ outcome, summary });
  });

  test("a blocked work item is proposed, with its state apart from the outcome", async () => {
    const refs = [{ kind: "item" as const, id: "#7", state: "blocked" }];
    const tick = await new Rig().add().run({ kind: "proposed", what: "Asked two questions", refs });
    expect(tick).toMatchObject({
      outcome: "candidate-proposed",
      summary: "Asked two questions; see #7.",
      refs,
    });
  });

  test("a change is not proved without a passed check", async () => {
    const failed = {
      check: { command: "npm test" },
      tree: "a",
      verdict: "unrunnable" as const,
      durationMs: 1,
    };
    for (const evidence of [[], [failed]]) {
      const tick = await new Rig().add().run({ kind: "changed", what: "Did it", evidence });
      expect(tick).toMatchObject({
        outcome: "recovery-required",
        summary: expect.stringContaining("not proved"),
      });
    }
  });

  test("a proved change is still told when its candidates cannot be filed", async () => {
    const rig = Object.assign(new Rig().add(), { isTrackerDown: true });
    const refs = [{ kind: "commit" as const, id: "abc" }];
    expect(await rig.run({ ...PROVED, candidates: [{ title: "More" }], refs })).toMatchObject({
      outcome: "recovery-required",
      summary: expect.stringMatching(/^The tracker cannot be used.* Raised coverage; `npm test` passed/),
      refs: [{ kind: "gate" }, ...refs],
      evidence: [{ verdict: "passed" }],
    });
  });

  test("a body that throws or runs out of time still has an outcome, in one line", async () => {
    const rig = new Rig().add({}, "timeout: 1ms");
    rig.body = ({ signal }) => once(signal, "abort").then(() => NOTHING);
    expect((await rig.run()).summary).toContain("ran out of time after 1ms");
    rig.add().body = () => Promise.reject(new Error("two\nlines \u001b[31mred"));
    expect((await rig.run()).summary).toContain("fault: two lines red; filed #2");
  });
});

describe("degradations", () => {
  test("a missing runbook leads the summary, and the approval boundary outlives the file", async () => {
    const rig = new Rig().add({}, "approval: always\nbudget: 2");
    rig.answer(await rig.run(), "approve");
    rig.frontMatter.set("a", undefined);
    expect(rig.station("a").readRunbook(rig.loop()).values.budget).toBe(2);
    expect((await rig.run()).summary).toBe(
      "Runbook missing — ran on defaults; Scanned 12 files; nothing to propose.",
    );
    expect((await rig.run()).outcome).toBe("approval-requested");
  });

  test("a runbook whose values cannot be read runs nothing", async () => {
    const rig = new Rig().add({}, "approval: alway");
    expect([(await rig.run()).outcome, rig.runs]).toEqual(["recovery-required", 0]);
  });

  test("an outcome that cannot be recorded is still told", async () => {
    const rig = new Rig().add({ ping: "PING" });
    rig.body = async () => {
      rig.journal.database.pragma("query_only = ON");
      return PROVED;
    };
    const tick = await rig.run();
    expect(tick).toMatchObject({
      outcome: "change-proved",
      summary: expect.stringMatching(/^Journal unwritable/),
    });
    expect(rig.pings).toEqual(["start", "fail"]);
  });

  test("a tick that cannot be begun in the journal has no side effect", async () => {
    const rig = new Rig().add({ ping: "PING" });
    rig.journal.database.pragma("query_only = ON");
    await expect(rig.run()).rejects.toThrow("readonly");
    expect([rig.runs, rig.pings]).toEqual([0, []]);
  });
});
