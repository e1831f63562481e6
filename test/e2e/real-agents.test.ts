import { join } from "node:path";
import { describe, expect } from "vitest";
import { type ModelRequest, type Step, startMockModel } from "../support/mock-model/index.ts";
import { planOf, readRun, test, until } from "../support/project.ts";
import { realAgentEnv } from "../support/real-agents.ts";

const FIRST_TURN = "echo FIRST-TURN-$((6 * 7)) > notes.txt; cat notes.txt";

/** Task 3 takes one step and then hangs. It finishes only in a conversation that remembers that step. */
function reply({ text, toolResults }: ModelRequest): Step {
  const id = /Your task \((\d)\)/.exec(text)?.[1];
  const done = { text: "Done." };
  if (id !== "3") return toolResults === 0 ? { write: `${id}.txt`, content: `${id}\n` } : done;
  if (toolResults === 0) return { shell: FIRST_TURN };
  if (!text.includes("cut short")) return { hang: true };
  return toolResults === 1 && text.includes("FIRST-TURN-42") ? { shell: "cat 1.txt 2.txt > 3.txt" } : done;
}

describe.concurrent.for(["claude", "codex"] as const)("the real %s", (agent) => {
  test("takes a plan with dependencies to landed commits, and resumes its conversation after being stopped", async ({
    project,
    onTestFinished,
  }) => {
    const model = await startMockModel(reply);
    onTestFinished(model.close);
    project.init({ "plan.md": planOf([{}, {}, { needs: "Tasks 1–2" }]) });
    Object.assign(project.env, realAgentEnv(agent, model.url, join(project.top, "agent")));

    // No flag names the agent: it is the one that is installed.
    const first = project.start(["run", "plan.md", "--json"]);
    await until(
      () =>
        model.requests.some(({ text }) => text.includes("FIRST-TURN-42")) || first.child.exitCode !== null,
    );
    expect(readRun(await first.kill("SIGINT")).run.outcome).toBe("interrupted");

    const { code, tasks } = readRun(await project.pawl("run", "plan.md", "--json"));
    expect([code, project.landed().at(-1), project.read("3.txt"), project.read("notes.txt")]).toEqual([
      0,
      "3",
      "1\n2\n",
      "FIRST-TURN-42\n",
    ]);
    expect(tasks[3]).toMatchObject({ attempts: 2, repairs: [] });

    const { events } = await project.json("audit", "--task", "3");
    const conversations = events
      .filter(({ type }) => type === "attempt.ended")
      .map(({ conversation }) => conversation.id);
    expect(conversations).toEqual([conversations[0], conversations[0]]);
    // Had the conversation started anew, the model would have been asked for the first step again.
    expect(
      model.requests.filter((request) => "shell" in reply(request) && request.toolResults === 0),
    ).toHaveLength(1);
  });
});
