import { expect } from "vitest";
import { type Project, planOf, test } from "../../support/project.ts";
import { AS_CLAUDE, emit } from "./support.ts";

const UNCHECKED = planOf([{ check: null }]);

function draft(project: Project, script: string, ...flags: string[]) {
  const agent = `echo "$PAWL_ACTION $PAWL_READ_ONLY" >> "$OUT/calls"; ${script}`;
  return project.pawl("plan", "new", "Add two files", "--agent-command", agent, ...flags);
}

test("writes a sound draft, changes nothing else, and never overwrites a plan", async ({ project }) => {
  project.init({
    "reply.txt": `Here it is.\n<plan>\n${planOf([{}, { needs: "Task 1" }])}</plan>\nGood luck.\n`,
  });
  const agent = 'grep -q "Add two files" && cat reply.txt; echo meddled > README.md';
  const { code, stdout } = await draft(project, agent, "--json");

  expect(code).toBe(0);
  expect(JSON.parse(stdout).plan.tasks).toMatchObject([{ id: "1" }, { id: "2", dependsOn: ["1"] }]);
  expect(project.read("plan.md")).toBe(planOf([{}, { needs: "Task 1" }]));
  expect(project.git("status", "--porcelain")).toBe("?? plan.md");

  expect(await draft(project, agent)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("exists already"),
  });
  expect(await draft(project, agent, "-o", "plan.yaml")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Markdown"),
  });
  expect(project.lines("calls")).toEqual(["plan 1"]);
  expect(await project.json("gc", "--all")).toMatchObject({ workspaces: 1, transcripts: 1 });
});

test("sends a draft back with the complaints until it is sound", async ({ project }) => {
  project.init({
    "cycle.txt": planOf([{ needs: "Task 2" }, { needs: "Task 1" }]),
    "unchecked.txt": UNCHECKED,
    "sound.txt": planOf(1),
  });
  const { code } = await draft(
    project,
    `case $(cat) in
       *"Task 1 has no usable Acceptance"*) cat sound.txt ;;
       *"Your last draft"*) cat unchecked.txt ;;
       *) cat cycle.txt ;;
     esac`,
    ...["-o", "docs/next.md"],
  );

  expect(code).toBe(0);
  expect(project.lines("calls")).toHaveLength(3);
  expect(project.read("docs/next.md")).toBe(planOf(1));
});

test("keeps a draft that is never sound, but not under the plan's name", async ({ project }) => {
  project.init({ "unchecked.txt": UNCHECKED });
  const { code, stdout } = await draft(project, "cat unchecked.txt");

  expect(code).toBe(1);
  expect(stdout).toContain("Task 1 has no usable Acceptance");
  expect(project.has("plan.md")).toBe(false);
  expect(project.read("plan.md.rejected")).toBe(UNCHECKED);
});

test("stops at a bad key and names the fix, even in a repository with no commit", async ({ project }) => {
  project.init(null);
  const refusal = emit({ type: "system", subtype: "api_retry", error: "authentication_failed" });
  const { code, stderr } = await draft(project, `${refusal}; exit 1`, ...AS_CLAUDE);

  expect(code).toBe(1);
  expect(stderr).toMatch(/auth: .*working credentials/);
  expect(project.lines("calls")).toHaveLength(1);
});
