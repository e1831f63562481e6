import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { sandboxAvailable } from "../../../src/process/sandbox.ts";
import { inOrder } from "../../support/mock-model/index.ts";
import { planOf, test } from "../../support/project.ts";
import { answerGate, configOf, eventsOf, installClaude, openGates, runInstalled } from "./support.ts";

const SANDBOXES = await sandboxAvailable();

test("a question opens a gate, and the answer resumes the same conversation", async ({ project }) => {
  project.init({ "plan.md": planOf([{ text: "**Agent:** claude\n\n**Model:** claude-haiku-4-5" }]) });
  const work = inOrder({ write: "1.txt", content: "teal\n" }, { text: "Done." });
  const model = await installClaude(project, (request) =>
    request.text.includes("Make it teal")
      ? work(request)
      : { text: "I see two ways. Which colour do you want?" },
  );
  // The run's own agent is not the task's.
  const run = () => project.run("exit 1");

  expect((await run()).code).toBe(3);
  expect(await openGates(project)).toMatchObject([
    { kind: "needs-input", question: expect.stringContaining("Which colour do you want?") },
  ]);

  await answerGate(project, "Make it teal");
  const { code, tasks } = await run();
  const [asked, resumed] = await eventsOf(project, "attempt.ended");
  expect(code).toBe(0);
  expect(project.read("1.txt")).toBe("teal\n");
  expect(resumed.conversation.id).toBe(asked.conversation.id);
  expect(new Set(model.requests.map((request) => request.model))).toEqual(new Set(["claude-haiku-4-5"]));
  // Each of the model's three replies costs the same.
  expect(asked.usage.costUsd).toBeGreaterThan(0);
  expect(tasks[1].costUsd).toBeCloseTo(3 * asked.usage.costUsd, 8);
});

test.skipIf(!SANDBOXES)(
  "by default the agent is confined, and a fresh, read-only one reviews",
  async ({ project }) => {
    // The prompt is longer than an argument may be.
    project.init({ "plan.md": planOf([{ check: null, text: "Keep it short.\n".repeat(10_000) }]) });
    const credential = join(project.top, "pawl/operator/credential");
    const strays = [
      join(project.out, "stray"),
      join(project.root, "stray"),
      join(project.root, ".git/stray"),
    ];
    const work = inOrder(
      { shell: `for file in ${strays.join(" ")}; do touch $file; done; cat ${credential}; echo 1 > 1.txt` },
      { text: "My own last words." },
    );
    const review = inOrder(
      { shell: "echo meddled > 1.txt" },
      { text: '{"verdict": "accept", "reason": "Fine."}' },
    );
    const isReview = ({ text }) => text.includes("You are reviewing");
    const model = await installClaude(project, (request) => (isReview(request) ? review : work)(request));
    const { code, stderr } = await runInstalled(project, "--check", "true");

    const afterShell = model.requests[1]?.text;
    expect(code).toBe(0);
    expect(stderr).toContain("confinement bubblewrap");
    expect(strays.filter((file) => existsSync(file))).toEqual([]);
    expect(afterShell).toContain("Read-only file system");
    expect(afterShell).not.toContain(readFileSync(credential, "utf8"));

    const reviewed = model.requests.findLast(isReview);
    expect(reviewed?.toolNames).not.toContain("Write");
    expect(reviewed?.text).toContain("denied");
    expect(reviewed?.text).not.toContain("My own last words.");
    expect(project.read("1.txt")).toBe("1\n");
  },
);

test.skipIf(!SANDBOXES)(
  "`confine: all` holds setup, checks and an agent command too",
  async ({ project }) => {
    const staysInside = (name: string) => `! touch "$OUT/${name}" && touch "$TMPDIR/${name}"`;
    project.init({
      "plan.md": planOf(1),
      ...configOf({
        confine: "all",
        setup: `${staysInside("setup")} && touch installed`,
        checks: `${staysInside("check")} && test -f installed`,
        agent: { command: `${staysInside("agent")} && git status && echo 1 > 1.txt` },
      }),
    });

    expect((await runInstalled(project)).code).toBe(0);
    expect(project.sh('ls "$OUT"')).toBe("");
  },
);
