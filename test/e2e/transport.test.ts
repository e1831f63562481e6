import { describe, expect } from "vitest";
import { planOf, test, until, WRITE } from "../support/project.ts";

const RECORDS = {
  cursor:
    '{"type":"result","subtype":"success","is_error":false,"result":"Done.","session_id":"s1","duration_ms":5}',
  claude:
    '{"type":"result","subtype":"success","is_error":false,"result":"Done.","session_id":"s1","total_cost_usd":0.01}',
};

const LINGERINGS = {
  "never exits": "setsid sleep 600 >/dev/null 2>&1 & sleep 600",
  "leaves a child holding its stdout": "setsid sleep 600 & exit 0",
};

for (const [format, record] of Object.entries(RECORDS)) {
  for (const [how, linger] of Object.entries(LINGERINGS)) {
    describe.concurrent(`an agent in ${format}'s format that prints its terminal record and ${how}`, () => {
      const flags = ["--agent-format", format, "--grace", "150ms"];

      test("lands after the grace period, and leaves no process", async ({ project }) => {
        project.init({ "plan.md": planOf(1) });
        const { code, tasks } = await project.run(`${WRITE}; echo '${record}'; ${linger}`, ...flags);
        expect([code, tasks[1].state, tasks[1].repairs]).toEqual([0, "landed", []]);
        expect(project.sleepers()).toEqual([]);
      });

      test("does not land with no diff", async ({ project }) => {
        project.init({ "plan.md": planOf([{ check: "true" }]) });
        const { code, tasks } = await project.run(`echo '${record}'; ${linger}`, ...flags);
        expect([code, tasks[1].state, project.landed()]).toEqual([1, "quarantined", []]);
        expect(tasks[1].reason).toMatch(/^no-change/);
        expect(project.sleepers()).toEqual([]);
      });
    });
  }
}

test("what an agent writes during the grace period is part of its work", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const { code } = await project.run(
    `echo '${RECORDS.claude}'; sleep 0.2; ${WRITE}`,
    "--agent-format",
    "claude",
  );
  expect([code, project.landed()]).toEqual([0, ["1"]]);
});

test.concurrent("ends a descendant that ignores SIGTERM, and one that a check left", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const stubborn = `setsid sh -c 'trap "" TERM; touch $OUT/ready; exec sleep 600' >/dev/null 2>&1 & await ready`;
  const { code } = await project.run(`${stubborn}; ${WRITE}`, "--check", "setsid sleep 600 & true");
  expect([code, project.sleepers()]).toEqual([0, []]);
});

test.concurrent("silence during a tool call is not idleness, but the wall limit still holds", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1) });
  const call =
    '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t1","name":"Bash","input":{"command":"make"}}]}}';
  const agent = `if [ $PAWL_ACTION = start ]; then echo '${call}'; sleep 600; fi; ${WRITE}; echo '${RECORDS.claude}'`;
  const { stderr, tasks } = await project.run(
    agent,
    "--agent-format",
    "claude",
    "--idle-timeout",
    "1s",
    "--timeout",
    "2s",
  );
  expect(stderr).toContain("agent-timeout");
  expect(stderr).not.toContain("agent-idle");
  expect(tasks[1]).toMatchObject({ state: "landed", repairs: ["resume"] });
});

test("checks get CI=1 and no stdin, and nothing inherits the operator's or Temporal's credentials", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1) });
  const names = ["PAWL_TOKEN", "TEMPORAL_API_KEY", "TEMPORAL_TLS_CLIENT_KEY_DATA", "TEMPORAL_GRPC_META_AUTH"];
  for (const name of names) project.env[name] = "the-operators-own-1";
  const note = `echo "[${names.map((name) => `$${name}`).join("")}]" >> "$OUT/given"`;
  const check = `${note}; [ "$CI" = 1 ] && [ -z "$(cat)" ]`;
  expect((await project.run(`${note}; ${WRITE}`, "--check", check)).code).toBe(0);
  expect(new Set(project.lines("given"))).toEqual(new Set(["[]"]));
});

test("`logs -f` follows a task through its repair, and ends with it", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const run = project.startRun(`echo "said at $PAWL_ACTION"; await go; [ $PAWL_ACTION = start ] || ${WRITE}`);
  await until(() => project.lines("calls").length > 0);
  const logs = project.start(["logs", "1", "-f"]);
  await until(() => logs.output.stdout.includes("said at start"));
  project.release("go");

  expect((await logs.ended).stdout).toBe(
    "== attempt 1.1 ==\nsaid at start\n== attempt 1.2 ==\nsaid at revise\n",
  );
  expect((await run.ended).code).toBe(0);
  expect((await project.json("logs", "1", "--raw")).text).toBe("said at start\nsaid at revise\n");
});
