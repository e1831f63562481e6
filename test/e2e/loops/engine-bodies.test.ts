import { expect } from "vitest";
import { planOf, test, WRITE } from "../../support/project.ts";
import { addLoop, report } from "./support.ts";

const REPORTING = 'echo "$PAWL_TASK_ID" >> "$OUT/calls"; echo Looked. > "$PAWL_PRODUCT_FILE"';

test.concurrent("a prompt's agent is spared, then only looks, then lands once approved", async ({
  project,
}) => {
  project.init();
  const looked = report({ scanned: { what: "modules", seen: 4 } });
  const agent = `${REPORTING}; ${looked}; [ "$PAWL_TASK_ID" = tick-2 ] || echo > tidy`;
  const flags = [
    "--prompt",
    "Tidy up",
    "--agent-command",
    agent,
    "--check",
    "true",
    "--probe",
    '[ "$PAWL_TICK" != 1 ]',
  ];
  const run = await addLoop(project, "a", flags, "approval: landing");
  // The work lands where the loop was added.
  project.git("switch", "--quiet", "-c", "elsewhere");

  expect((await run()).summary).toContain("which found no work");
  expect((await run()).summary).toBe("Scanned 4 modules; nothing to propose.");
  const asked = await run();
  expect([asked.outcome, project.landed()]).toEqual(["approval-requested", []]);

  await project.pawl("gate", "answer", asked.refs[0].id, "approve");
  const proved = await run();
  expect(proved).toMatchObject({
    outcome: "change-proved",
    evidence: [{ tree: project.head("main^{tree}") }],
  });
  expect(project.lines("calls")).toEqual(["tick-2", "tick-3"]);
});

test.concurrent.for([
  ["a protected path", ["--check", "true"], "protect: secret"],
  ["any path, with no check", [], ""],
] as const)("an agent cannot land a change to %s", async ([, checks, frontMatter], { project }) => {
  project.init();
  const mends = `${REPORTING}; ${report({ candidates: ["Change it"] })}; rm -f secret; [ "$PAWL_ATTEMPT" != 1 ] || echo > secret`;
  const run = await addLoop(
    project,
    "a",
    ["--prompt", "Look", "--agent-command", mends, ...checks],
    frontMatter,
  );
  expect([(await run()).outcome, project.lines("calls").length, project.landed()]).toEqual([
    "candidate-proposed",
    2,
    [],
  ]);
});

test.concurrent("a plan goes forward by the runbook's bound, and then rests", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, { needs: "3" }, {}]) });
  const run = await addLoop(
    project,
    "a",
    ["--plan", "plan.md", "--agent-command", WRITE, "--check", "true"],
    "maxItems: 2",
  );
  expect([(await run()).outcome, project.landed().sort()]).toEqual(["change-proved", ["1", "3"]]);
  expect((await run()).summary).toMatch(
    /^Landed 1 task of plan.md \(2\) on main; .*`test -f 2.txt`.* passed on tree/,
  );
  expect((await run()).summary).toMatch(/^Scanned 3 tasks of plan.md/);
});

test.concurrent("a runbook's budget stops a plan", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
  const agent = `${WRITE}; ${report({ costUsd: 3 })}`;
  const run = await addLoop(project, "a", ["--plan", "plan.md", "--agent-command", agent], "budget: 1");
  expect([(await run()).outcome, project.has("2.txt")]).toEqual(["approval-requested", false]);
  // A retry would start the plan with none of the runbook's bounds.
  expect((await project.pawl("retry", "plan.md")).stderr).toContain("started by a loop");
});

test.concurrent("a queue's blocked task is proposed, and its landed one is proved", async ({ project }) => {
  project.init({ ".pawl/config.yaml": "checks: true\nqueues: { work: { land: true } }\n" });
  const agent = `if [ "$PAWL_TASK_ID" = q1 ]; then ${report({ question: "Which?" })}; else ${WRITE}; fi`;
  const run = await addLoop(project, "a", ["--queue", "work", "--agent-command", agent]);
  expect((await run()).outcome).toBe("nothing-needed");
  for (const message of ["Ask", "Write"])
    await project.pawl("queue", "add", "--queue", "work", "--message", message);

  const blocked = await run();
  expect(blocked).toMatchObject({
    outcome: "candidate-proposed",
    refs: [{ kind: "gate" }, { state: "blocked" }],
  });
  expect([(await run()).outcome, project.landed()]).toEqual(["change-proved", ["q2"]]);
});

test.concurrent("a queue that holds its work speeds up while it has a backlog", async ({ project }) => {
  project.init({ ".pawl/config.yaml": "checks: true\n" });
  const flags = ["--queue", "default", "--agent-command", WRITE, "--adaptive", "--every", "1h"];
  const run = await addLoop(project, "a", flags);
  await run();
  for (const message of ["One", "Two"]) await project.pawl("queue", "add", "--message", message);
  expect((await run()).summary).toBe(
    "Task q1, which passed, is waiting on you; nothing lands until you apply it.",
  );
  expect((await project.json("loop", "status")).loops[0].expected).toContain("now 30m");
});
