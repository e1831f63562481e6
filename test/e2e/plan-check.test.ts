import { expect } from "vitest";
import { planOf, test } from "../support/project.ts";

const PLAN = planOf([{}, {}, { needs: "Tasks 1–2", text: "- [ ] Land via `scripts/ship.sh land`." }]);

test("shows the effective graph, how parallel it is, and the exact commands", async ({ project }) => {
  project.init({ "plan.md": PLAN, Makefile: "test:\n\ttrue\n" });
  const { stdout } = await project.pawl("plan", "check", "plan.md");

  expect(stdout).toContain(
    "3  Write file 3\n  after     1, 2\n  files     3.txt\n  check     test -f 3.txt\n  left out  scripts/ship.sh land",
  );
  expect(stdout).toContain("For every task:\n  check  make test");
  expect(stdout).toContain("2 stages; at most 2 tasks at once.\n  order          [1, 2], [3]");
});

test("gives the public JSON form, also outside a repository", async ({ project }) => {
  project.write({ "plan.md": PLAN });
  expect(await project.json("plan", "check", "plan.md")).toMatchObject({
    dialect: "markdown",
    warnings: [],
    tasks: [
      {},
      {},
      {
        id: "3",
        title: "Write file 3",
        done: false,
        dependsOn: ["1", "2"],
        files: ["3.txt"],
        checks: [{ command: "test -f 3.txt" }],
      },
    ],
  });
});
