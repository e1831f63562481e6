import { expect, test } from "vitest";
import { DAY } from "../../src/core/duration.ts";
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
