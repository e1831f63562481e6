import { describe, expect } from "vitest";
import { configOf, promptOf, queue, refusal } from "../e2e/queues/support.ts";
import { planOf, readRun, test, until, WRITE } from "../support/project.ts";
import { read } from "./support.ts";

/** Does its task only when its prompt has the word. */
const NEEDS_HINT = `if grep -q Hint "$PAWL_PROMPT_FILE"; then ${WRITE}; else echo no > wrong.txt; fi`;

describe.concurrent("retry and amend", () => {
  test("a task starts afresh in a live run, with those that were skipped for it", async ({ project }) => {
    project.init({ "plan.md": planOf([{}, { needs: "Task 1" }, {}]) });
    const agent = `case $PAWL_TASK_ID in 1) ${NEEDS_HINT} ;; 2) ${WRITE} ;; 3) await go; ${WRITE} ;; esac`;
    const runner = project.startRun(agent, "--review", "never");
    const stateOf = async (task) => (await read(project, "task.show", { task })).state;
    await until(async () => project.lines("calls").length > 0 && (await stateOf("2")) === "skipped");

    expect(await project.pawl("retry")).toMatchObject(refusal("is running"));
    expect(await project.pawl("retry", "--task", "2")).toMatchObject(refusal("Retry the task that it needs"));
    expect(await project.pawl("amend", "1", "Too late")).toMatchObject(refusal("has already ended"));
    expect((await project.pawl("retry", "--task", "1", "--message", "Hint")).code).toBe(0);
    await until(async () => (await stateOf("2")) === "landed");
    project.release("go");
    expect(readRun(await runner.ended).run.outcome).toBe("success");

    // The amendment holds for the next start, which so finds nothing to do. The plan is ticked all the same.
    const calls = project.lines("calls");
    expect((await project.run(agent, "--tick")).run.outcome).toBe("success");
    expect(project.lines("calls")).toEqual(calls);
    expect((await project.json("plan", "check", "plan.md")).tasks[0].done).toBe(true);
    expect((await project.json("journal", "verify")).ok).toBe(true);
  });

  test("an ended run starts again with its flags, on its own target", async ({ project }) => {
    project.init({ "plan.md": planOf(1) });
    await project.run(NEEDS_HINT, "--review", "never");
    expect((await read(project, "overview")).needs).toMatchObject([{ state: "failed", actions: ["retry"] }]);

    project.git("checkout", "--quiet", "-b", "elsewhere");
    expect(await project.pawl("retry", "--message", "Hint")).toMatchObject(refusal("for one task"));
    expect((await project.pawl("retry", "--task", "1", "--message", "Hint")).code).toBe(0);
    expect([project.landed("main"), project.landed("elsewhere")]).toEqual([["1"], []]);
  });

  test("flags that hold a secret are not kept, so that run cannot be retried", async ({ project }) => {
    project.init({ "plan.md": planOf(1) });
    project.env.DEPLOY_TOKEN = "a-long-secret-value";
    await project.run(`${WRITE} # a-long-secret-value`, "--hold");
    expect((await read(project, "run.show")).actions).toEqual([]);
    expect(await project.pawl("retry")).toMatchObject(refusal("with the same flags"));
  });

  test("a queue's refused task is revised, and only with something new", async ({ project }) => {
    project.init(
      configOf(NEEDS_HINT, { checks: ["test -e q2.txt || test ! -e wrong.txt"], review: "never" }),
    );
    await queue(project, "add", "--message", "Write it");
    expect((await queue(project, "run")).outcome).toBe("needs_revision");

    expect(await project.pawl("retry", "--task", "q1")).toMatchObject(refusal("gets no revision"));
    expect((await project.json("retry", "--task", "q1", "--message", "Hint")).tick.outcome).toBe(
      "ready_to_apply",
    );
    expect(promptOf(project, "q2")).toContain("Hint");
    expect((await read(project, "task.show", { task: "q2" })).lineage).toMatchObject([
      { id: "q1" },
      { id: "q2" },
    ]);
    expect((await read(project, "overview")).needs).toMatchObject([{ state: "ready_to_apply" }]);
  });
});
