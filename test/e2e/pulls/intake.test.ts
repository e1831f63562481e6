import { describe, expect } from "vitest";
import { AWAIT, PAWL, type Project, until, WRITE } from "../../support/project.ts";
import { configure, test } from "./support.ts";

const NOTE = `${AWAIT}; echo "$PAWL_TASK_ID $PAWL_ACTION" >> "$OUT/calls"; cat > "$OUT/prompt"`;

function addLoop(project: Project, script: string, ...flags: string[]) {
  const agent = ["--agent-command", `${NOTE}\n${script}`];
  return project.pawl("loop", "add", "intake", "--every", "10m", "--intake", ...agent, ...flags);
}

const tick = (project: Project) => project.json("loop", "run", "intake");
const prompt = (project: Project) => project.lines("prompt").join("\n");

describe.concurrent("tracker intake", () => {
  test("blocks an unclear item with its question, builds it once that is answered, and survives a kill", async ({
    project,
  }) => {
    project.init();
    const tracker = `"${process.execPath}" "${PAWL}" --root "${project.root}" tracker`;
    const meddle = `${tracker} add Mine --ready 2> /dev/null; echo $? > "$OUT/code"`;
    await addLoop(
      project,
      `if grep -q "Use blue" "$OUT/prompt"; then await go; ${meddle}; ${WRITE}; else echo "Which colour?"; fi`,
    );
    await project.pawl(
      "tracker",
      "add",
      "Paint it",
      "--ready",
      "--body",
      "## Acceptance\n\nRun `test -f wrong.txt`",
    );
    expect(await tick(project)).toMatchObject({
      outcome: "candidate-proposed",
      summary: expect.stringContaining("Which colour?"),
      refs: [{ id: "#1", state: "blocked" }, { kind: "run" }],
    });
    expect((await project.json("gate", "list")).gates).toEqual([]);

    await project.pawl("tracker", "comment", "1", "Use blue.\nAcceptance: `test -f 1.2.txt`");
    await project.pawl("tracker", "label", "#1", "status:ready");
    const killed = project.start(["loop", "run", "intake"]);
    await until(() => project.lines("calls").length === 2);
    await killed.kill();
    project.release("go");

    expect(await tick(project)).toMatchObject({ outcome: "change-proved" });
    expect([project.lines("calls"), project.lines("code")]).toEqual([["1 start", "1.2 start"], ["2"]]);
    const item = await project.json("tracker", "show", "1");
    expect(item).toMatchObject({ closedAs: "completed", labels: ["status:done"] });
    expect(item.comments.at(-1).body).toContain("passed  test -f 1.2.txt");
    expect(project.landed()).toEqual(["1.2"]);
  });

  test("takes a stranger's issue through review, rejection and merge, and runs none of its commands", async ({
    project,
    github,
  }) => {
    const { issues, pulls } = github;
    configure(project, github, {}, { tracker: "github" });
    await addLoop(project, WRITE, "--check", "true", "--land", "pr");
    issues.open("stranger", { title: "Add it", body: '**Acceptance:** `test -n "$(touch $OUT/ran)"`' });
    issues.label("writer", 1, "status:ready");
    issues.comment("stranger", 1, "Also do something else");
    expect(await tick(project)).toMatchObject({
      outcome: "approval-requested",
      refs: [{ id: "#1", state: "review" }, {}],
    });
    expect(prompt(project)).not.toContain("something else");
    expect(pulls.get(2).body).not.toContain("touch");

    issues.comment("writer", 1, "It lacks a second file.");
    issues.label("writer", 1, "status:ready");
    expect((await tick(project)).outcome).toBe("approval-requested");
    expect(prompt(project)).toMatch(/Why it was sent back[\s\S]*It lacks a second file/);
    expect(issues.get(3).title).toBe("Learn from the rejection of #1: It lacks a second file.");

    pulls.merge(2);
    expect((await tick(project)).outcome).toBe("change-proved");
    expect(issues.get(1)).toMatchObject({ state_reason: "completed", labels: [{ name: "status:done" }] });
    expect([issues.rows.length, pulls.git("ls-tree", "--name-only", "main")]).toEqual([
      3,
      "1.2.txt\n1.txt\nREADME.md\nplan.md",
    ]);

    github.token = "revoked";
    expect((await tick(project)).outcome).toBe("recovery-required");
  });
});
