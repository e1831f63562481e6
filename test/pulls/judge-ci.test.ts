import { expect, test } from "vitest";
import { judgeCi } from "../../src/pulls/judge-ci.ts";
import { pullSettingsOf } from "../../src/pulls/pull-settings.ts";

const SECOND = 1000;

test.each([
  ["passed", 30, {}, "passed"],
  ["passed", 29, {}, "pending"],
  ["passed skipped", 30, {}, "passed"],
  ["failed pending", 30, {}, "pending"],
  ["failed pending", 3600, {}, "failed"],
  ["passed pending", 3600, {}, "overdue"],
  ["passed unrun", 30, {}, "unrun"],
  ["skipped", 120, {}, "absent"],
  ["", 119, {}, "pending"],
  ["", 0, { ci: false }, "absent"],
  ["passed", 600, { requiredChecks: ["deploy"] }, "pending"],
  ["passed skipped", 30, { requiredChecks: ["skipped"] }, "unrun"],
  ["pending", -3600, {}, "overdue"],
])("checks that are [%s] after %is, with %j, are %s", (states, seconds, pullRequests, verdict) => {
  const checks = states.split(" ").flatMap((state) => (state === "" ? [] : { name: state, state }));
  const facts = { checks, pushedAt: 0, changedAt: 0 };
  expect(judgeCi(facts, pullSettingsOf({ pullRequests }), seconds * SECOND).is).toBe(verdict);
});
