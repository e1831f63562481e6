import { expect, test } from "vitest";
import { assessProject } from "../../src/projects/assess-project.ts";
import { followUpFor } from "../../src/projects/backlog.ts";
import { judgeRequirements } from "../../src/projects/judge-requirements.ts";
import { parseSpec } from "../../src/projects/spec/read-spec.ts";
import { item, requirement, specOf } from "./specs.ts";

const spec = parseSpec(
  specOf({ requirements: [requirement("R1", ["A", "B"], "check")], backlog: [item("A"), item("B")] }),
  "shop.yaml",
);

const LANDED = { id: "q1", queue: "q", state: "done", judgement: { outcome: "landed" } };
const ASKING = { ...LANDED, state: "waiting", judgement: { outcome: "blocked", gate: "g1" } };
const CANCELED = { ...LANDED, state: "canceled", judgement: { outcome: "canceled" } };
const QUEUED = { id: "q2", queue: "q", state: "queued" };

/** A project whose items have landed and whose check has passed on its tip, but for what is given. */
function assess({ tasks = {}, verdict = "passed", tree = "tip", version = 1, followUps = 0, ...more }) {
  const project = { name: "shop", spec, digest: "", version, base: "main", links: [], followUps: [] };
  const evidence = verdict === "" ? [] : [{ check: { command: "check" }, tree, verdict, durationMs: 0 }];
  const gathered = { tree, evidence, failures: [], setupFailure: more.setupFailure };
  const acceptance = judgeRequirements(project, "commit", gathered, []);
  for (let added = 0; added < followUps; added++)
    project.followUps.push(followUpFor(project, spec.requirements[0], acceptance.findings[0]));

  const { status, step, blockers } = assessProject({
    project: { ...project, version: 1, acceptance },
    tasks: new Map(Object.entries({ A: LANDED, B: LANDED, ...tasks })),
    tip: { branch: "main", commit: "commit", tree: "tip" },
    ...{ refusals: new Map(), decisions: [], now: 10, ...more },
  });
  return [status, step?.do, step?.on?.item.id, ...blockers.map(({ subject }) => subject)]
    .filter(Boolean)
    .join(" ");
}

test.each([
  ["all is done and passes", {}, "complete"],
  ["the tree has changed", { tree: "older" }, "active check"],
  ["the contract has changed", { version: 0 }, "active check"],
  ["the spec has changed", { drift: {} }, "active"],
  ["the spec is unsound", { drift: { problems: "x" } }, "blocked .pawl/projects/shop.yaml"],
  ["a check could not run", { verdict: "unrunnable" }, "active extend"],
  ["setup failed", { verdict: "", setupFailure: { message: "x" } }, "blocked setup"],
  ["an item waits, and another can go on", { tasks: { A: ASKING, B: QUEUED } }, "active work B A"],
  ["an item waits, though the check passes", { tasks: { A: ASKING } }, "blocked A"],
  ["a requirement fails while its item waits", { tasks: { A: ASKING }, verdict: "failed" }, "blocked A"],
  ["an item was canceled", { tasks: { B: CANCELED } }, "blocked B"],
  [
    "an item's work is only held",
    { tasks: { B: { ...LANDED, judgement: { outcome: "ready_to_apply" } } } },
    "blocked B",
  ],
  [
    "an item's parking is over",
    { tasks: { B: { ...QUEUED, state: "parked", parking: { until: 9 } } } },
    "active work B",
  ],
  ["a decision is open", { decisions: [{ id: "D1", blocks: [], gate: {} }] }, "blocked D1"],
  ["a follow-up is left", { verdict: "failed", followUps: 1, tasks: { "R1+1": LANDED } }, "active extend"],
  [
    "the follow-ups are spent",
    { verdict: "failed", followUps: 2, tasks: { "R1+1": LANDED, "R1+2": CANCELED } },
    "unmet",
  ],
])("when %s", (_, given, expected) => {
  expect(assess(given)).toBe(expected);
});
