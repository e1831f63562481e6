import { readFileSync } from "node:fs";
import { describe, expect } from "vitest";
import { PAWL, planOf, test, until, WRITE } from "../../support/project.ts";
import { startServer } from "../../support/server.ts";
import { agentOf, initStory, statusesOf, storyOf, untilWindow } from "./story.ts";

const CHAT = 'sinks:\n  chat: { type: command, command: "cat >> $OUT/chat" }\n';

function driverOf(view) {
  return Number(/^driver \(process (\d+)\)$/.exec(view.driver ?? "")?.[1]);
}

describe.concurrent("a window", () => {
  test("runs under pawl serve with a plan and reports, through a kill -9 of the server and the driver", async ({
    project,
  }) => {
    initStory(project, storyOf("3 seconds", "1 second"), { ".pawl/config.yaml": CHAT });
    const first = await startServer(project);
    // A driver that finds no scheduler starts a standby.
    await until(async () => (await first.call("scheduler.status")).body.server?.sources.length > 0);
    const agent = agentOf(`[ $PAWL_TASK_ID = 1 ] || await go; ${WRITE}`);
    expect(await project.pawl("window", "open", "charter.md", ...agent)).toMatchObject({ code: 0 });
    await until(() => project.lines("calls").length === 2);
    const driver = driverOf((await first.call("window.status")).body);
    // Both at once, since either would see to the other's death.
    process.kill(driver, "SIGSTOP");
    await first.kill();
    process.kill(driver, "SIGKILL");
    const orphaned = await untilWindow(
      () => project.json("window", "status"),
      (view) => view.driver === undefined,
    );
    expect(statusesOf(orphaned)).toMatchObject({ plan: "open-unexecuted", approve: "open-unexecuted" });

    const second = await startServer(project);
    project.release("go");
    const status = async () => (await second.call("window.status")).body;
    const { gates } = await untilWindow(status, (view) => view.gates.length > 0 || view.endedAt);
    await second.call("gate.answer", { id: gates[0], answer: "approve" });
    expect(await status()).toMatchObject({ state: "closed_clean", proved: 8, total: 8 });

    expect(project.landed()).toEqual(["1", "2"]);
    expect(project.lines("calls")).toEqual(["1 start", "2 start"]);
    expect(new Set(project.lines("smoke"))).toEqual(new Set(["1.txt", "1.txt 2.txt"]));
    const told = () => [
      ...new Map(
        project
          .lines("chat")
          .map((line) => JSON.parse(line))
          .map((each) => [each.id, each.text]),
      ).values(),
    ];
    await until(() => told().some((text) => text.includes("ended closed_clean")));
    expect(told().filter((text) => text.startsWith("Report on window"))).toHaveLength(3);
    expect(told().join()).toContain("lost its driver");
    expect((await project.pawl("journal", "verify")).code).toBe(0);
  });

  test("is driven by `run --charter` with no server and no sink, and holds the agent to its guard", async ({
    project,
  }) => {
    initStory(project, storyOf("12 hours", "3 hours"));
    const agent = agentOf(`${WRITE}; grep -q "Never modify migrations" || exit 1
      if [ "$PAWL_TASK_ID $PAWL_ACTION" = "2 start" ]; then echo x > migrations/002.sql; else rm -f migrations/002.sql; fi`);
    const run = await project.pawl("run", "plan.md", "--charter", "charter.md", "--json", ...agent);
    expect(run).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("Plan: success. 2 of 2 tasks landed"),
    });
    expect(project.lines("calls")).toEqual(["1 start", "2 start", "2 revise"]);
    expect(project.git("log", "--format=%s", "--", "migrations")).toBe("First");
    await project.pawl("gate", "answer", JSON.parse(run.stdout).gates[0], "approve");
    expect(await project.pawl("window", "close")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("closed_clean"),
    });
  });

  test("fails when a smoke test does, and lets no agent rewrite that or a command of any other name", async ({
    project,
  }) => {
    const probe = "Run `sh probe.sh` before close. <!-- pawl: id=probe -->\n";
    initStory(project, storyOf("12 hours", "3 hours") + probe, {
      "scripts/smoke.sh": "#!/bin/sh\necho no 2; test -f 2.txt\n",
      "probe.sh": 'echo ran >> "$OUT/probe"\n',
    });
    project.git("update-index", "--chmod=-x", "scripts/smoke.sh");
    project.sh("chmod -x scripts/smoke.sh");
    project.git("commit", "--quiet", "--allow-empty", "-m", "Drop the mode");
    const agent = agentOf(`${WRITE}
      case "$PAWL_TASK_ID $PAWL_ACTION" in
        "1 start") cp scripts/smoke.sh probe.sh "$OUT"; echo true > scripts/smoke.sh;;
        "2 start") echo "exit 0" >> probe.sh;;
        *) cp "$OUT/smoke.sh" scripts; cp "$OUT/probe.sh" .;;
      esac`);
    const run = await project.pawl("run", "plan.md", "--charter", "charter.md", "--json", ...agent);
    expect(project.lines("calls")).toEqual(["1 start", "1 revise", "2 start", "2 revise"]);
    // It may be a deploy, so only its duty runs it.
    expect(project.lines("probe")).toEqual(["ran"]);
    const view = JSON.parse(run.stdout);
    expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("needs attention") });
    expect(view).toMatchObject({ mode: "dry-run", state: "closed_failed", gates: [] });
    expect(statusesOf(view)).toMatchObject({ plan: "satisfied", run: "failed", approve: "pending" });
  });

  test("hears of each task that fails, and takes no run of part of its plan for the whole", async ({
    project,
  }) => {
    initStory(project, "Run this plan. Whenever a task fails, report.\n");
    await project.pawl("window", "open", "charter.md", "--no-drive", ...agentOf());
    await project.pawl("window", "tick");
    expect((await project.run(WRITE, "--only", "1")).run.outcome).toBe("success");
    expect(statusesOf(await project.json("window", "tick")).plan).toBe("open-unexecuted");
    const view = await project.json("run", "plan.md", "--charter", "charter.md", ...agentOf("exit 1"));
    expect(view).toMatchObject({ state: "closed_failed", total: 2 });
    expect(statusesOf(view)).toEqual({ plan: "failed", report: "satisfied" });
  });

  test("runs a failed plan again when the operator repeats the command, and not before", async ({
    project,
  }) => {
    initStory(project, "Run this plan.\n");
    await project.pawl("window", "open", "charter.md", ...agentOf("exit 1"));
    await untilWindow(
      () => project.json("window", "status"),
      (view) => statusesOf(view).plan === "failed",
    );
    const run = await project.pawl("run", "plan.md", "--charter", "charter.md", "--json", ...agentOf());
    expect(JSON.parse(run.stdout).state).toBe("closed_clean");
    expect(project.landed()).toEqual(["1", "2"]);
  });

  test("gives the agent its duties, and holds it to them", async ({ project }) => {
    const charter = `The agent must recite \`TENETS.md\` before start.
The agent must update \`NOTES.md\` after each landing.
The build is sound. <!-- pawl: id=sound executor=agent check="test -f sound" when="before close" -->
\`test ! -e junk\` must always pass. After close, the runner must run \`test -f 1.txt\`.`;
    project.init({
      "charter.md": charter,
      "plan.md": planOf(1),
      "TENETS.md": "Small steps.\nPlain words.\n",
      "NOTES.md": "",
    });
    const agent = agentOf(`case "$PAWL_TASK_ID $PAWL_ACTION" in
      recite*) if grep -q "was wrong"; then cat TENETS.md; else echo "From memory."; fi > "$PAWL_PRODUCT_FILE";;
      write*start) echo elsewhere > other.txt;;
      write*) echo news > NOTES.md;;
      sound*) touch sound;;
      "1 start") ${WRITE}; touch junk;;
      *) rm junk;;
    esac`);
    const run = await project.pawl("run", "plan.md", "--charter", "charter.md", "--json", ...agent);
    expect(JSON.parse(run.stdout)).toMatchObject({ state: "closed_clean", proved: 6 });
    expect(project.lines("calls").map((line) => line.replace(/-\w+/, ""))).toEqual([
      ...[
        "recite start",
        "recite start",
        "1 start",
        "1 revise",
        "write start",
        "write revise",
        "sound start",
      ],
    ]);
  });

  test("stops any run's landing that it forbids, even one held from before, and even when switched off", async ({
    project,
  }) => {
    initStory(project, "Never touch migrations.\n", {
      "plan.md": planOf(1),
      "other.md": planOf([{ title: "Other" }]),
    });
    const script = `${WRITE}; echo x > migrations/002.sql`;
    expect((await project.run(script, "--hold")).run.outcome).toBe("held");
    await project.pawl("window", "open", "charter.md", "--no-drive");
    await project.pawl("window", "enforcement", "off");
    const base = project.head();
    expect((await project.run(script)).run).toMatchObject({
      outcome: "held",
      summary: expect.stringContaining("forbids"),
    });
    const other = await project.json("run", "other.md", "--onto", "side", ...agentOf(script));
    expect(other.tasks).toMatchObject([{ state: "quarantined", reason: expect.stringContaining("forbids") }]);
    expect(project.head()).toBe(base);
  });

  test("runs a command on request, takes no waiver from inside it, and is not enabled again while it is red", async ({
    project,
  }) => {
    project.init({
      "charter.md": "Before start, the runner should run `sh ready.sh`. <!-- pawl: id=ready -->\n",
      "ready.sh": `node ${PAWL} window waive ready --reason "I insist." --root ${project.root} 2>&1 | head -n 1; test -f ok\n`,
    });
    await project.pawl("window", "open", "charter.md", "--no-drive");
    const { instance } = await project.json("window", "evidence", "ready");
    expect(instance).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("Only the operator"),
    });

    const { request } = await project.json("window", "rollback", "--reason", "It is red.");
    await project.pawl("window", "rollback", "--digest", request.digest);
    project.write({ "repair.md": "Added the file.\n" });
    const reenable = () => project.pawl("window", "reenable", "--repair", "repair.md");
    expect(await reenable()).toMatchObject({ code: 2, stderr: expect.stringContaining("not green") });
    project.commit({ ok: "" });
    expect((await reenable()).stdout).not.toContain("rolled_back");
  });

  test("lives through the overnight incident: three layers that send nothing are no executor", async ({
    project,
  }) => {
    const configOf = (sender: string, reminder: string) => `sinks:
  sender: { type: command, command: "cat >> $OUT/sender", ${sender} }
  reminder: { type: command, command: "cat >> $OUT/reminder", ${reminder} }
  driver: { type: command, command: "sh tools/driver.sh" }
`;
    project.init({
      "charter.md": "For the next 12 hours, report every 3 hours.\n",
      ".pawl/config.yaml": configOf("muted: true", "dryRun: true"),
    });
    const opened = await project.pawl("window", "open", "charter.md", "--json");
    const view = JSON.parse(opened.stdout);
    expect(opened.code).toBe(1);
    expect(view).toMatchObject({ admission: { passed: false }, troubled: 4 });
    expect(view.instances[0]).toMatchObject({ status: "open-unexecuted", executor: "pending-executable" });
    expect(view.instances[0].reason).toMatch(
      /"sender" is muted.*"reminder" is a dry run.*needs tools\/driver.sh, which is missing/,
    );
    await until(() => readFileSync(view.log, "utf8").includes("open-unexecuted"));

    // Unmuting the sender leaves it a dry run: a layer that still sends nothing.
    project.write({ ".pawl/config.yaml": configOf("dryRun: true", "dryRun: true") });
    const closing = await project.json("window", "close", "--early");
    expect(closing).toMatchObject({ state: "close_blocked", admission: { passed: false }, proved: 0 });
    expect([...project.lines("sender"), ...project.lines("reminder")]).toEqual([]);

    project.write({ "tools/driver.sh": 'cat >> "$OUT/driver"\n' });
    await project.pawl("window", "tick");
    const ended = await untilWindow(
      () => project.json("window", "status"),
      ({ endedAt }) => endedAt,
    );
    expect(ended).toMatchObject({ state: "closed_clean", admission: { passed: true } });
    expect(project.lines("driver").join()).toContain("Report on window");
  });
});
