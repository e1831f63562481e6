import { expect } from "vitest";
import { specOf } from "../../engine/decide/specs.ts";
import { test, until } from "../../support/project.ts";
import { agentOf, useWayIn } from "../../support/way-in/index.ts";
import { answerGate, emit, openGates } from "../agents/support.ts";

const wayIn = useWayIn();

const taskOf = (text: string, terms = {}) =>
  specOf("t", { digest: text, checks: [{ command: "true" }], ...terms });

const HANGS_AT_FIRST = agentOf(
  `${emit({ type: "system", subtype: "init", session_id: "chat-1" })}
   if [ $PAWL_ACTION = start ]; then echo half > first.txt; sleep 600; fi
   echo "$PAWL_CONVERSATION_ID" > second.txt`,
  "claude",
);

/** Starts the task, and steers it once its agent is at work. Returns how its run ended. */
async function steerAtWork(project, verb: string, spec, runner: string) {
  const config = { agent: HANGS_AT_FIRST };
  const first = wayIn(project.init(), { verb: "run", spec: taskOf("old"), config });
  await until(() => project.sleepers().length > 0);
  if (runner === "dead") await first.kill();
  await wayIn(project, { verb, spec });
  await until(() => project.sleepers().length === 0);
  return runner === "dead" ? wayIn(project, { verb: "run", spec, config }) : first;
}

test.for(["alive", "dead"])(
  "an amendment stops the agent, which goes on with its work and conversation, with the runner %s",
  async (runner, { project }) => {
    const { outcome, task } = await steerAtWork(project, "amend", taskOf("newer"), runner);
    expect([outcome, task.contractVersion, project.lines("calls")]).toEqual([
      "success",
      2,
      ["start", "revise"],
    ]);
    expect([project.read("first.txt"), project.read("second.txt")]).toEqual(["half\n", "chat-1\n"]);
    expect(project.lines("prompt")).toContain("newer");
    await expect(wayIn(project, { verb: "amend", spec: taskOf("late") })).rejects.toThrow("ended: landed");
  },
);

test.for(["alive", "dead"])(
  "a superseded task keeps its work, with the runner %s",
  async (runner, { project }) => {
    const { outcome, task } = await steerAtWork(project, "supersede", taskOf("old"), runner);
    expect([outcome, task.state, project.lines("calls")]).toEqual(["canceled", "superseded", ["start"]]);
    expect([project.git("show", `${task.work.ref}:first.txt`), project.landed()]).toEqual(["half", []]);
  },
);

test("an amendment voids an approval gate, an approval and a held commit", async ({ project }) => {
  const config = { agent: agentOf('rm -f v*.txt; echo new > "$(grep -x "v[0-9]" "$OUT/prompt").txt"') };
  const order = (verb: string, text: string, holds = true) =>
    wayIn(project, { verb, spec: taskOf(text, { needsApproval: true }), config, choices: { holds } });

  project.init();
  expect((await order("run", "v1")).outcome).toBe("waiting");
  const [stale] = await openGates(project);
  await order("amend", "v2");
  expect(await project.pawl("gate", "answer", stale.id, "approve")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("already withdrawn"),
  });

  const { task } = await order("run", "v2");
  expect(await openGates(project)).toMatchObject([{ subject: { tree: task.work.tree, contractVersion: 2 } }]);
  expect(project.git("branch", "--list", "pawl-runs/*")).toBe("");
  await answerGate(project, "approve Looks right.");
  expect(await order("run", "v2")).toMatchObject({ outcome: "held", task: { state: "integrated" } });

  await order("amend", "v3");
  expect([(await order("run", "v3", false)).outcome, project.landed()]).toEqual(["waiting", []]);
  await answerGate(project, "approve");
  expect((await order("run", "v3", false)).outcome).toBe("success");
  expect([project.landed(), project.git("ls-files")]).toEqual([["t"], "README.md\nv3.txt"]);
  expect(project.lines("calls")).toEqual(["start", "revise", "revise"]);
});
