import { renameSync } from "node:fs";
import { describe, expect } from "vitest";
import { planOf, test, until, WRITE } from "../../support/project.ts";

const CART_TEST = 'import { ok } from "node:assert";\nok(true);\n';
const FILES = {
  "plan.md": planOf([{ check: "true" }]),
  "test/cart.test.mjs": CART_TEST,
  "test/pay.test.mjs": CART_TEST,
  "ship.sh": "echo shipped\n",
  "ship-all.sh": "node --test && echo shipped\n",
  "ship-paid.sh": "node --test test/pay.test.mjs && echo shipped\n",
};

describe.concurrent("a task that edits a line of a test, with no reviewer", () => {
  test.for([
    ["sh ship.sh", "success"],
    ["sh ship-paid.sh", "success"],
    ["(node --test) && (node --test test/cart.test.mjs)", "success"],
    ["sh ship-all.sh", "failed"],
    ["node --test test/cart.test.mjs && sh ship.sh", "failed"],
  ])("under a duty to run `%s`: %s", async ([command, outcome], { project }) => {
    project.init({ ...FILES, "charter.md": `Before close, run \`${command}\`.\n` });
    await project.pawl("window", "open", "charter.md", "--no-drive", "--agent-command", "true");
    const edited = CART_TEST.replace("{ ok }", "{ equal, ok }");
    const { run } = await project.run(`printf '${edited}' > test/cart.test.mjs`);
    expect(run.outcome).toBe(outcome);
    if (outcome === "failed") expect(run.tasks[0].reason).toContain("may depend");
  });
});

test.concurrent("a failed command gets a second try only if it is safe to repeat", async ({ project }) => {
  const failing = (name: string): string => `echo ran >> "$OUT/${name}"; exit 1\n`;
  project.init({
    "charter.md":
      "Before close, the runner must run `sh ship.sh`.\nBefore close, the runner must run `sh smoke.sh`.\n",
    "ship.sh": failing("ship"),
    "smoke.sh": failing("smoke"),
    "plan.md": planOf(1),
  });
  await project.run(WRITE, "--charter", "charter.md");
  expect([project.lines("ship").length, project.lines("smoke").length]).toEqual([1, 2]);
});

test.concurrent("deleting the repository ends its window's agent and driver", async ({ project }) => {
  project.init({ "charter.md": "Run this plan.\n", "plan.md": planOf(1) });
  const runner = project.startRun("await never", "--charter", "charter.md");
  await until(() => project.lines("calls").length > 0);
  // At one stroke, which a removal under live writers is not.
  renameSync(project.root, `${project.root}-gone`);
  expect((await runner.ended).code).not.toBe(0);
});

test.concurrent("another run's reviewer is told which script a duty needs, unless that must always pass", async ({
  project,
}) => {
  const charter = "Before close, run `sh ship.sh`.\n`sh build.sh` must always pass.\n";
  project.init({ ...FILES, "build.sh": "true\n", "charter.md": charter });
  await project.pawl("window", "open", "charter.md", "--no-drive", "--agent-command", "true");
  const reviewer = `cat "$PAWL_PROMPT_FILE" >> "$OUT/review"; echo '{"verdict": "accept"}'`;
  await project.run("echo true | tee -a ship.sh build.sh", "--reviewer-command", reviewer);
  expect(project.lines("review")).toContain(
    "It changed ship.sh, on which `sh ship.sh` may depend. Undo that.",
  );
  expect(project.landed()).toEqual(["1"]);
});
