import { expect, test } from "vitest";
import { decideStep } from "../../src/pulls/decide-step.ts";
import { pullSettingsOf } from "../../src/pulls/pull-settings.ts";

const seen = (state: string, others = {}) => ({
  sighting: {
    state: "open",
    head: "b",
    at: 0,
    checks: state === "" ? [] : [{ name: "ci", state }],
    ...others,
  },
});
const HEAD = { commit: "b", base: "a", at: 0, isUnverified: false };
const PULL = {
  afterAttempt: 0,
  offered: ["old", "b"],
  revised: [],
  head: HEAD,
  described: "b",
  ...seen("passed"),
};
const RUN = {
  attempt: 1,
  ending: { outcome: "held" },
  head: { tip: "b", landed: "a", red: [] },
  finalTip: "b",
  gates: {},
};
const NEW_TIP = { head: { tip: "c", landed: "a", red: [] }, finalTip: "c" };

const waitingRun = (answer) => ({
  ending: { outcome: "waiting" },
  gates: { g: { gate: { options: [] }, answer } },
});

test.each([
  ["merges what passed", {}, {}, {}, "merge"],
  ["merges nothing by default", {}, {}, { merge: "never" }, "ready"],
  ["takes absent CI for no pass", seen(""), {}, {}, "ready"],
  ["merges without CI where the config says that there is none", seen(""), {}, { ci: false }, "merge"],
  [
    "merges nothing that no check has seen",
    { ...seen(""), head: { ...HEAD, isUnverified: true } },
    {},
    { ci: false },
    "ready",
  ],
  ["takes no pass from an earlier head", seen("passed", { head: "old" }), {}, {}, "checking"],
  ["leaves someone else's head alone", seen("failed", { head: "x" }), {}, {}, "stuck"],
  ["revises what failed", seen("failed"), {}, {}, "revise"],
  ["revises nothing that could not run", seen("unrun"), {}, {}, "stuck"],
  ["revises one head once", { ...seen("failed"), revised: ["b"] }, {}, {}, "stuck"],
  ["stops at the limit of revisions", { ...seen("failed"), revised: ["x", "y", "z"] }, {}, {}, "stuck"],
  [
    "merges a head whose CI passes after a failed revision",
    { revised: ["b"] },
    { ending: { outcome: "failed" } },
    {},
    "merge",
  ],
  ["merges nothing of a run that failed", {}, { ending: { outcome: "failed" } }, {}, "stuck"],
  ["rebuilds on a conflict", seen("", { hasConflict: true }), {}, {}, "rebuild"],
  ["pushes a new tip", {}, NEW_TIP, {}, "push"],
  ["pushes no red tip", {}, { ...NEW_TIP, head: { tip: "c", red: ["npm test"] } }, {}, "stuck"],
  ["pushes no tip that lacks its final check", {}, { ...NEW_TIP, finalTip: undefined }, {}, "stuck"],
  ["pushes new work after a merge", seen("", { state: "merged" }), NEW_TIP, {}, "push"],
  [
    "pushes no revision once it is closed",
    { ...seen("", { state: "closed" }), isReworking: true },
    NEW_TIP,
    {},
    "closed",
  ],
  ["resumes its own revision", { isReworking: true }, { ending: undefined }, {}, "run"],
  ["waits at a revision's gate", { isReworking: true }, waitingRun(undefined), {}, "waiting"],
  ["goes on once that is answered", { isReworking: true }, waitingRun({}), {}, "run"],
  ["leaves the user's run to the user", {}, { ending: undefined }, {}, "building"],
  ["waits out an outage", { obstacle: { retryAt: 600_001 } }, {}, {}, "checking"],
  ["tries again after an outage", { obstacle: { retryAt: 600_000 } }, {}, {}, "merge"],
])("it %s", (_, pull, run, pullRequests, expected) => {
  const settings = pullSettingsOf({ pullRequests: { merge: "merge", ...pullRequests } });
  const decision = decideStep({
    pull: { ...PULL, ...pull },
    run: { ...RUN, ...run },
    settings,
    now: 600_000,
  });
  expect(decision.do === "rest" ? decision.state : decision.do).toBe(expected);
});
