import { readFileSync } from "node:fs";
import { describe, expect } from "vitest";
import { eventsOf } from "../e2e/agents/support.ts";
import { addLoop, report } from "../e2e/loops/support.ts";
import { configure } from "../e2e/pulls/support.ts";
import { configOf, queue } from "../e2e/queues/support.ts";
import { requirement, specOf } from "../projects/specs.ts";
import { GITHUB_TOKEN, MockGitHub } from "../support/mock-github/index.ts";
import { planOf, test, WRITE } from "../support/project.ts";
import { Fleet, NOTE_WORKER } from "./fleet.ts";

describe.concurrent("on workers", () => {
  test("queues and projects use workers through the config", async ({ project }) => {
    const fleet = new Fleet(project.init());
    const agent = `echo $WORKER >> $OUT/where; if [ -n "$PAWL_PRODUCT_FILE" ]; then echo "By $WORKER" > $PAWL_PRODUCT_FILE; else echo > A.txt; fi`;
    const settings = {
      temporal: fleet.address,
      queues: { heavy: { temporal: { label: "big" } }, here: { temporal: false } },
    };
    const requirements = [requirement("R1", ["A"], 'test -f A.txt -a "$WORKER" = w1')];
    project.commit({ ...configOf(agent, settings), ".pawl/projects/shop.yaml": specOf({ requirements }) });
    await fleet.serve("w1", "--label", "big");
    expect(await fleet.listWorkers()).toMatchObject([{ name: "w1" }]);

    await queue(project, "add", "--queue", "heavy", "--message", "Find out why", "--report");
    expect((await queue(project, "run", "--queue", "heavy")).code).toBe(0);
    expect(readFileSync((await eventsOf(project, "attempt.ended"))[0].report.file, "utf8")).toBe("By w1\n");
    await queue(project, "add", "--queue", "here", "--message", "Write it");
    await queue(project, "run", "--queue", "here");
    expect(await project.json("project", "run")).toMatchObject({ isComplete: true });
    expect(project.lines("where")).toEqual(["w1", "", "w1"]);
  });

  test("a loop's prompt reports its findings, and lands a change", async ({ project }) => {
    const fleet = new Fleet(project.init());
    project.commit({ ".pawl/config.yaml": `temporal: ${fleet.address}\n` });
    await fleet.serve("w1");
    const agent = `${NOTE_WORKER}; echo Looked. > "$PAWL_PRODUCT_FILE"; ${report({ scanned: { what: "modules", seen: 4 } })}
      [ $PAWL_TASK_ID = tick-1 ] || echo > tidy`;
    const flags = ["--prompt", "Tidy up", "--agent-command", agent, "--check", 'test "$WORKER" = w1'];
    const run = await addLoop(project, "tidy", flags, "approval: never");
    expect((await run()).summary).toBe("Scanned 4 modules; nothing to propose.");
    expect((await run()).outcome).toBe("change-proved");
    expect(project.lines("where")).toEqual(["tick-1 start w1", "tick-2 start w1"]);
    expect(fleet.refsIn(fleet.origin)).toEqual([]);
  });

  test("a window's plan, its agent's duties and its commands are all done there", async ({ project }) => {
    const charter = `The agent must recite \`TENETS.md\` before start.
After close, the runner must run \`test "$WORKER" = w1\`.`;
    const fleet = new Fleet(
      project.init({ "charter.md": charter, "plan.md": planOf(1), "TENETS.md": "Small steps.\n" }),
    );
    await fleet.serve("w1");
    const agent = `echo $WORKER >> $OUT/where
      if [ $PAWL_TASK_ID = 1 ]; then ${WRITE}; else cat TENETS.md > "$PAWL_PRODUCT_FILE"; fi`;
    const flags = ["--charter", "charter.md", "--agent-command", agent, ...fleet.flags];
    const { stdout, stderr } = await project.pawl("run", "plan.md", "--json", ...flags);
    expect(JSON.parse(stdout).state, stderr + stdout).toBe("closed_clean");
    expect([project.lines("where"), fleet.refsIn(fleet.origin)]).toEqual([["w1", "w1"], []]);
  });

  test("--land pr opens a pull request, and no agent gets a worker's GitHub token", async ({
    project,
    onTestFinished,
  }) => {
    const fleet = new Fleet(project.init({ "plan.md": planOf(1) }));
    const github = await new MockGitHub().start();
    onTestFinished(() => github.stop());
    github.pulls.remote = fleet.origin;
    project.env.GITHUB_TOKEN = GITHUB_TOKEN;
    configure(project, github);
    await fleet.serve("w1");
    const { run } = await fleet.run(`${WRITE}; echo "$WORKER [$GITHUB_TOKEN]" >> $OUT/token`, "--land", "pr");
    expect(run).toMatchObject({ outcome: "success", pullRequest: { state: "ready", number: 1 } });
    expect([project.lines("token"), fleet.refsIn(fleet.origin)]).toEqual([["w1 []"], []]);
  });
});
