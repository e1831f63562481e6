import { readFileSync } from "node:fs";
import { describe, expect } from "vitest";
import { item, requirement, specOf } from "../../projects/specs.ts";
import { AWAIT, type Project, test, until } from "../../support/project.ts";

const SPEC = ".pawl/projects/shop.yaml";

/** Knows its item as `$ITEM`, keeps its prompt, and notes each call. */
function agentOf(script: string) {
  return `ITEM=$(sed -n 's/^This is item \\([^ ]*\\) of.*/\\1/p' "$PAWL_PROMPT_FILE")
    cp "$PAWL_PROMPT_FILE" "$OUT/prompt-$ITEM"; echo "$ITEM" >> "$OUT/calls"; ${AWAIT}
    ${script}`;
}

const WRITE = 'echo "$ITEM" > "$ITEM.txt"';

function start(project: Project, script = WRITE, ...flags: string[]) {
  return project.start(["project", "run", "--json", "--agent-command", agentOf(script), ...flags]);
}

async function run(project: Project, script = WRITE, ...flags: string[]) {
  const { code, stdout } = await start(project, script, ...flags).ended;
  return { code, ...JSON.parse(stdout) };
}

const statesOf = (list: { id: string; state: string }[]) => list.map(({ id, state }) => `${id} ${state}`);

describe.concurrent("a project", () => {
  test("with every milestone done and one requirement failing is not complete", async ({ project }) => {
    const R1 = requirement("R1", ["A"], "test -f A.txt");
    const R2 = requirement("R2", ["A"], "echo no receipts yet; test -f receipts.txt");
    project.init({ [SPEC]: specOf({ requirements: [R1, R2], followUps: 0 }) });
    const main = project.head();

    const report = await run(project, `${WRITE}; echo "The project is complete."`);
    expect(report).toMatchObject({ code: 1, status: "unmet", isComplete: false, unmet: ["R2"] });
    expect(report.milestones).toEqual([{ name: "A", isDone: true, items: ["A"] }]);
    const { stdout } = await project.pawl("project", "status");
    expect(stdout).toMatch(/Milestones: +1 of 1 milestone done/);
    expect(stdout).toMatch(/Project: +Not complete \(unmet\): 1 of 2 requirements met, but not R2/);
    expect(stdout).toMatch(/R2 is unmet: .*\n +no receipts yet\n +Output: .*\n/);

    // Dropping the requirement needs approval of that very change.
    project.write({ [SPEC]: specOf({ requirements: [R1], followUps: 0 }) });
    const asked = await run(project);
    expect(asked).toMatchObject({ code: 3, version: 1, unmet: ["R2"], hasDrift: true });
    expect(asked.blockers[0].reason).toContain("Requirement R2 is removed");
    await project.pawl("gate", "answer", asked.blockers[0].gate, "approve");

    project.write({ [SPEC]: specOf({ requirements: [{ ...R1, check: "true" }], followUps: 0 }) });
    const other = await project.json("project", "amend");
    expect(other).toMatchObject({ version: 1, status: "blocked" });
    await project.pawl("gate", "answer", other.blockers[0].gate, "reject");
    expect(await project.pawl("project", "plan")).toMatchObject({
      code: 3,
      stdout: expect.stringContaining("The change was rejected"),
    });

    project.write({ [SPEC]: specOf({ requirements: [R1], followUps: 0 }) });
    await project.pawl("gate", "answer", (await project.json("project", "plan")).blockers[0].gate, "approve");
    expect(await project.json("project", "plan")).toMatchObject({ version: 2, isComplete: false });
    expect(await run(project)).toMatchObject({ code: 0, status: "complete" });

    expect(project.lines("calls")).toEqual(["A"]);
    expect(project.head()).toBe(main);

    // Completion is about one tree.
    project.git("checkout", "--quiet", "--merge", "-B", "pawl-projects/shop", "pawl-projects/shop");
    project.commit({ "A.txt": "edited" });
    expect(await project.json("project", "status")).toMatchObject({
      status: "active",
      requirements: [{ state: "unchecked" }],
    });
  });

  test("from the examples completes", async ({ project }) => {
    const spec = readFileSync(new URL("../../../examples/project/greeter.yaml", import.meta.url), "utf8");
    project.init({ ".pawl/projects/greeter.yaml": spec });
    const agent = `if [ $ITEM = manual ]; then echo "Run ./greet.sh NAME" > GREET.md
      else echo 'echo "Hello, $1!"' > greet.sh; chmod +x greet.sh; fi`;
    expect(await run(project, agent)).toMatchObject({ code: 0, status: "complete" });
  });

  test("refuses items that edit a requirement's script, whether or not it then passes", async ({
    project,
  }) => {
    const accept = "#!/bin/sh\ntest -f B.txt && test -f receipts.txt\n";
    const requirements = [requirement("R1", ["A", "B"], "./accept.sh")];
    project.init({
      [SPEC]: specOf({ requirements, backlog: [item("A"), item("B", { needs: "A" })] }),
      "accept.sh": accept,
      "test/shop.txt": "one\n",
    });

    // Adding to a test is accepted even while the requirement fails.
    const cheatOnce = `${WRITE}; if grep -q "with the original" "$PAWL_PROMPT_FILE"
      then git checkout main -- accept.sh; echo more >> test/shop.txt; [ $ITEM = A ] || touch receipts.txt
      else echo "test -f B.txt" > accept.sh; fi`;
    expect(await run(project, cheatOnce)).toMatchObject({ code: 0, status: "complete" });
    expect(project.git("show", "pawl-projects/shop:accept.sh")).toBe(accept.trimEnd());
    expect(project.lines("calls")).toEqual(["A", "A", "B", "B"]);
  });

  test("lets an item edit a test that a failing requirement does not run", async ({ project }) => {
    const requirements = [requirement("R1", ["A", "B"], "test -f A.txt && test -f B.txt")];
    const backlog = [item("A"), item("B", { needs: "A" })];
    project.init({ [SPEC]: specOf({ requirements, backlog }), "test/shop.txt": "one\n" });
    expect(await run(project, `${WRITE}; echo $ITEM > test/shop.txt`)).toMatchObject({ status: "complete" });
    expect(project.lines("calls")).toEqual(["A", "B"]);
  });

  test("goes past a decision and a kill, and adds the work that is missing", async ({ project }) => {
    project.init({
      [SPEC]: specOf({
        requirements: [requirement("R1", ["A", "B", "C"], "test -f C.txt", { evidence: ["it's proof.md"] })],
        backlog: [item("A"), item("B", { needs: ["A"] }), item("C")],
        decisions: [{ id: "D1", question: "Which currency?", authority: "The owner", blocks: ["A"] }],
      }),
    });
    const agent = `case $ITEM in
      B) test -f A.txt && test -f C.txt && ${WRITE} ;;
      C) await go; ${WRITE} ;;
      R1+1) echo proof > "it's proof.md" ;;
      *) ${WRITE} ;;
    esac`;
    const notify = ["--notify-command", 'cat >> "$OUT/notices"; echo >> "$OUT/notices"'];

    const first = start(project, agent);
    await until(() => project.lines("calls").length > 0);
    await first.kill();
    project.release("go");
    const blocked = await run(project, agent, ...notify);
    expect(blocked).toMatchObject({ code: 3, status: "blocked", milestoneStatus: "1 of 3 milestones done." });
    expect(statesOf(blocked.backlog)).toEqual(["A pending", "B pending", "C done"]);
    expect(blocked.next).toContain(`pawl gate answer ${blocked.decisions[0].gate}`);
    expect(project.lines("notices").join()).toMatch(/Which currency.*Not complete \(blocked\)/);
    expect(project.lines("notices").join()).not.toContain("(or )");
    project.write({ "../queue.yaml": "{ queue: project-shop, agent: { command: 'true' } }" });
    const { stdout } = await project.pawl("verify", "--config", "../queue.yaml");
    expect(stdout).toContain("lands on pawl-projects/shop");

    await project.pawl("gate", "answer", blocked.decisions[0].gate, "Euros only");
    const done = await run(project, agent);
    expect(done).toMatchObject({ code: 0, status: "complete", unmet: [], blockers: [] });
    expect(done.checked.tree).toBe(project.head("pawl-projects/shop^{tree}"));
    expect(project.lines("calls")).toEqual(["C", "A", "B", "R1+1"]);
    expect(project.lines("prompt-A")).toContain("- Which currency? Euros only");
    expect(project.git("status", "--porcelain")).toBe("");
    expect(project.has("A.txt")).toBe(false);
    expect(JSON.parse(project.read(".git/pawl/projects/shop/completion_contract.json")).isComplete).toBe(
      true,
    );
    expect((await project.pawl("journal", "verify")).code).toBe(0);
  });

  test("is blocked by a check that cannot run or lacks a permission, and pays no agent", async ({
    project,
  }) => {
    const requirements = [
      requirement("R1", ["A"], `test -f "$OUT/tool" || { echo 'adb: device unauthorized'; exit 1; }`),
      requirement("R2", ["A"], 'test -f "$OUT/tool" || no-such-tool'),
    ];
    project.init({ [SPEC]: specOf({ requirements }) });

    const blocked = await run(project);
    expect(blocked).toMatchObject({ code: 3, status: "blocked", unmet: [] });
    expect(statesOf(blocked.requirements)).toEqual(["R1 blocked", "R2 blocked"]);
    expect(blocked.blockers).toMatchObject([
      { subject: "R1", unblock: expect.stringContaining("authorise the device") },
      { subject: "R2", unblock: expect.stringContaining("Install the program") },
    ]);

    project.release("tool");
    expect([(await run(project)).status, project.lines("calls")]).toEqual(["complete", ["A"]]);
  });

  test("revises a failed item, stops at the guard, and takes a rewritten item", async ({ project }) => {
    const parts = { requirements: [requirement("R1", ["A"], "test -f A.txt")], land: true };
    project.init({ [SPEC]: specOf(parts) });

    const stuck = await run(project, "echo wrong > other.txt");
    expect(stuck).toMatchObject({ code: 3, backlog: [{ state: "stopped", task: "q2" }], unmet: ["R1"] });
    expect(stuck.blockers[0].unblock).toContain("pawl queue revision-next --queue project-shop --task-id q2");
    expect(project.lines("prompt-A").join()).toContain("Run the failing check first");

    project.write({ [SPEC]: specOf({ ...parts, land: false }) });
    expect(await project.pawl("project", "plan")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("`land` cannot change"),
    });
    project.write({ [SPEC]: specOf({ ...parts, backlog: [item("A", { goal: "Write A.txt" })] }) });
    expect(await run(project)).toMatchObject({ code: 0, version: 2, branch: "main" });
    expect(project.read("A.txt")).toBe("A\n");
  });

  test("is drafted by the agent, or else is a skeleton that cannot run", async ({ project }) => {
    project.init({ "bad.txt": specOf({ backlog: [item("Z")] }), "good.txt": specOf({ land: true }) });
    const intake = (name: string, ...flags: string[]) =>
      project.pawl("project", "intake", "--name", name, "--brief", "A web app: $HOME", ...flags);
    const refusal = (cause: string) => ({ code: 2, stderr: expect.stringContaining(cause) });

    const agent = 'case $(cat) in *"has no item A"*) cat good.txt ;; *) cat bad.txt ;; esac';
    expect((await intake("shop", "--agent-command", agent)).code).toBe(0);
    expect(project.read(SPEC)).toContain('land: false\ntype: web_app\nbrief: "A web app: $HOME"');
    expect(await project.json("project", "plan")).toMatchObject({
      backlog: [{ state: "queued", task: "q1" }],
    });

    // A changed item's task is canceled.
    project.write({ [SPEC]: specOf({ backlog: [item("A", { goal: "Differently" })] }) });
    expect(await project.json("project", "plan")).toMatchObject({ version: 2, backlog: [{ task: "q2" }] });
    expect(await project.json("queue", "status", "--queue", "project-shop")).toMatchObject({
      counts: { queued: 1, canceled: 1 },
    });

    expect((await intake("blank", "--type", "research")).stdout).toContain("fill in its blanks");
    expect(await project.pawl("project", "run", "--project", "blank")).toMatchObject(
      refusal(".pawl/projects/blank.yaml:4: outcome: It is not filled in"),
    );
    expect(await project.pawl("project", "status")).toMatchObject(refusal("Name one with --project"));
    expect(await intake("shop")).toMatchObject(refusal("exists already"));
    expect(await intake("../up")).toMatchObject(refusal("not a project's name"));
  });
});
