import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { tryLock } from "../../src/journal/lock.ts";
import { moveTo } from "../../src/loops/intake/post-back.ts";
import { runIntake } from "../../src/loops/intake/run-intake.ts";
import { rigTracker } from "../trackers/rig.ts";

const HOUR = 3_600_000;
const READY = { title: "Do it", body: "", labels: ["status:ready"] };
const LANDED = { is: "landed", report: "Evidence", result: { kind: "changed", what: "Built", evidence: [] } };

/** The lanes and claims on a real tracker. The end-to-end tests have the engine in the workshop's place. */
async function rigIntake(kind: "built-in" | "github") {
  const rig = await rigTracker(kind);
  const { tracker, clock, root } = rig;
  const built = [];
  const lessons = [];
  function tick({ owner = "here", maxItems = 1, build = async () => LANDED } = {}) {
    const workshop = {
      owner,
      lock: ({ id }) => tryLock(join(root, owner, id)),
      build: (_, spec) => built.push(spec) && build(),
      findWait() {},
      async review() {},
      async setAside() {},
    };
    const propose = async (candidates) => lessons.push(...candidates) && [];
    const context = { loop: "intake", maxItems, timeoutMs: HOUR, signal: new AbortController().signal };
    return runIntake({ tracker, workshop, context: { ...context, now: () => clock.at, propose } });
  }
  const labelsOf = async (id: string) => (await tracker.get(id))?.labels;
  return { ...rig, tick, built, lessons, labelsOf, ids: () => built.map(({ id }) => id) };
}

describe.each(["built-in", "github"] as const)("claims on the %s tracker", (kind) => {
  test("of two machines that claim at once, one builds", async () => {
    const { tracker, tick, ids } = await rigIntake(kind);
    await tracker.file(READY);
    await Promise.all([tick(), tick(), tick({ owner: "there" })]);
    expect(ids()).toEqual(["1"]);
  });

  test("recovers another machine's claim only once it is abandoned", async () => {
    const { tracker, tick, ids, clock } = await rigIntake(kind);
    await tracker.file(READY);
    await expect(tick({ owner: "there", build: () => Promise.reject(new Error("died")) })).rejects.toThrow(
      "died",
    );
    clock.at += 2 * HOUR - 1000;
    expect((await tick()).kind).toBe("scanned");
    clock.at += 1000;
    expect((await tick()).kind).toBe("changed");
    expect(ids()).toEqual(["1", "1.2"]);
  });
});

describe("lanes", () => {
  const kind = "built-in";

  test("builds the oldest leaves up to its cap, and takes containers out of ready", async () => {
    const { tracker, tick, ids, labelsOf } = await rigIntake(kind);
    for (const parent of [undefined, "1", "1", undefined, undefined, "5"])
      await tracker.file({ ...READY, parent });
    expect(await tick({ maxItems: 2 })).toMatchObject({ kind: "changed", hasBacklog: true });
    expect(ids()).toEqual(["2", "3"]);
    expect(await Promise.all(["1", "2", "4", "5"].map(labelsOf))).toEqual([
      [],
      ["status:done"],
      ["status:ready"],
      [],
    ]);
  });

  test("gives its denominator when there is nothing to do", async () => {
    const { tracker, tick } = await rigIntake(kind);
    for (const labels of [[], ["status:blocked"], ["status:review"]])
      await tracker.file({ ...READY, labels });
    expect((await tick()).scan).toMatchObject({
      seen: 0,
      denominator: {
        open: 3,
        swept: ["ready 0", "claimed 0", "review 1"],
        omitted: ["blocked 1", "done 0", "no lane 1"],
      },
    });
  });

  test("leaves an item where a person has put it meanwhile", async () => {
    const { tracker, tick } = await rigIntake(kind);
    await tracker.file(READY);
    await tick({ build: () => tracker.relabel("1", { remove: ["status:claimed"] }).then(() => LANDED) });
    expect(await tracker.get("1")).toMatchObject({ state: "open", labels: [] });
  });

  test.each(["relabel", "close"])(
    "finishes what a tick that died after its %s began, once",
    async (write) => {
      const { tracker, tick } = await rigIntake(kind);
      await tracker.file(READY);
      const real = tracker[write].bind(tracker);
      const die = (...args) => real(...args).then(() => Promise.reject(new Error("died")));
      const build = async () => vi.spyOn(tracker, write).mockImplementationOnce(die) && LANDED;
      await expect(tick({ build })).rejects.toThrow("died");
      await tick();
      expect(await tracker.get("1")).toMatchObject({ state: "closed", labels: ["status:done"] });
      await tracker.reopen("1");
      await tracker.file({ ...READY, labels: ["status:done"] });
      await tick();
      expect(await tracker.list()).toHaveLength(2);
    },
  );

  test("asks why work was sent back, and makes one lesson of the answers", async () => {
    const { tracker, tick, built, lessons, labelsOf, clock } = await rigIntake(kind);
    const { item } = await tracker.file(READY);
    await tracker.comment("1", "Before the work");
    clock.at += HOUR;
    await tick();
    await tracker.reopen("1");
    await moveTo(tracker, item, "ready");
    expect((await tick()).kind).toBe("proposed");
    expect(await labelsOf("1")).toEqual(["status:blocked", "human-needed"]);

    for (const text of ["Too slow", "No test"]) await tracker.comment("1", text);
    await moveTo(tracker, item, "ready");
    await tick();
    expect(built[1].contract).toMatchObject({
      needsChange: true,
      goal: expect.stringMatching(/Too slow[\s\S]*No test/),
    });
    expect(lessons).toMatchObject([{ body: expect.not.stringContaining("Before the work") }]);
  });
});

test("only a trusted author's item supplies checks, or names tests that may change", async () => {
  const { github, tick, built } = await rigIntake("github");
  const body =
    "Blocked by: #7\r\n\r\n**Files:** `a.test.js`\r\n\r\n# Acceptance\r\n\r\n```sh\r\nnpm run lint\r\n```";
  for (const author of ["writer", "reader"])
    github.issues.label("writer", github.issues.open(author, { body }).number, "status:ready");
  await tick({ maxItems: 2 });
  expect(built.map(({ contract }) => contract)).toMatchObject([
    { checks: [{ command: "npm run lint" }], files: ["a.test.js"] },
    { checks: [], files: [] },
  ]);
});

test("the last trusted comment with an Acceptance line replaces the item's checks", async () => {
  const { github, tick, built } = await rigIntake("github");
  const { issues } = github;
  issues.open("stranger", { body: "Acceptance: `make theirs`" });
  for (const text of [
    "Acceptance: `make old`",
    "> Run: `make quoted`\n\n**acceptance:** `make new`",
    "> Acceptance: `make quoted`",
  ])
    issues.comment("writer", 1, text);
  issues.comment("stranger", 1, "Acceptance: `make theirs`");
  issues.label("writer", 1, "status:ready");
  await tick();
  expect(built[0].contract.checks).toMatchObject([{ command: "make new" }]);
});

test("a stranger cannot get an item built by a template's label, a forged claim or a later edit", async () => {
  const { github, tick, built, clock, labelsOf } = await rigIntake("github");
  const { issues } = github;
  for (const labels of [["status:ready"], ["status:claimed"], []]) issues.open("stranger", { labels });
  issues.comment("stranger", 2, "<!-- pawl-marker pawl:intake:claim:0:here -->\n");
  issues.label("writer", 3, "status:ready");
  issues.edit("stranger", 3, "Something else");
  clock.at += 3 * HOUR;
  expect((await tick()).what).toContain("edited it after it was marked ready");
  expect([built, await Promise.all(["1", "2", "3"].map(labelsOf))]).toEqual([[], [[], [], []]]);

  issues.label("writer", 3, "status:ready");
  expect((await tick()).kind).toBe("changed");
});
