import { expect, test } from "vitest";
import { openJournal } from "../../src/app/session.ts";
import { DAY, MINUTE } from "../../src/core/duration.ts";
import { rigTracker } from "../trackers/rig.ts";
import { broken, found, NOTHING, Rig } from "./rig.ts";

test("on GitHub too, each candidate, escalation and proposal is filed once, and a revoked token opens a gate", async () => {
  const { tracker, clock, github } = await rigTracker("github");
  const rig = Object.assign(new Rig(), { tracker, time: clock.at }).add();
  const twice = async (result: typeof NOTHING) => [
    (await rig.run(result)).outcome,
    (await rig.run()).outcome,
  ];

  expect(await twice(found({ title: "Fix it" }))).toEqual(["candidate-proposed", "nothing-needed"]);
  await twice(broken());
  clock.at += 31 * DAY;
  rig.time = clock.at;
  expect(await twice(NOTHING)).toEqual(["policy-obsolete", "policy-obsolete"]);
  expect((await rig.items()).map(({ state }) => state)).toEqual(["open", "closed", "open"]);

  github.token = "another";
  expect(await rig.run(found({ title: "New" }))).toMatchObject({
    outcome: "recovery-required",
    refs: [{ kind: "gate" }],
  });
});

test("a loop whose escalation turns out to be a duplicate waits on the oldest", async () => {
  const { tracker: own, github, clock, open } = await rigTracker("github");
  const other = await open({ journal: openJournal(":memory:") });
  const [first, second] = [own, other].map((tracker) =>
    Object.assign(new Rig(), { tracker, time: clock.at }).add(),
  );
  github.issues.lagMs = MINUTE;
  await first.run(broken());
  expect((await second.run(broken())).summary).toContain("filed #2");
  clock.at += MINUTE;
  expect((await second.run()).summary).toContain("still waiting on #1");
  expect(github.issues.rows).toMatchObject([{ state: "open" }, { state: "closed" }]);
});
