import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { loadCharter, requireCharter } from "../../../src/windows/charter/load-charter.ts";
import { simulateCharter } from "../../../src/windows/enforcement/simulate-charter.ts";
import { planOf, test } from "../../support/project.ts";
import { NOON, STORY } from "../../windows/charter/compile.ts";

describe.concurrent("charters", () => {
  test("the plain story is tied to the repository, explained and simulated", async ({ project }) => {
    project.init({
      "charter.md": STORY,
      "work.md": planOf(1),
      "db/migrations/1.sql": "",
      Makefile: "smoke:\n\ttrue\n",
    });
    const explained = await project.pawl("window", "explain", "charter.md", "--plan", "work.md");
    expect(explained.code).toBe(0);
    for (const resolution of ["`work.md`, from the command line", "`db/migrations/`", "is `make smoke`"])
      expect(explained.stdout).toContain(resolution);

    const simulation = await project.json("window", "simulate", "charter.md", "--plan", "work.md");
    expect(simulation).toMatchObject({ sound: true, outcome: "closed_clean", recorded: true });
    expect(await project.json("window", "enforcement")).toMatchObject({
      mode: "dry-run",
      lifeCycles: [{ origin: "synthetic", id: simulation.id, omissionsBlocked: 5 }],
      lacks: [{ message: expect.stringContaining("no real window") }],
    });
  });

  test("outside a repository, check prints its document with the problems in it", async ({ project }) => {
    writeFileSync(join(project.out, "c.md"), "Report hourly.\n\nThe agent should commit soon.\n");
    writeFileSync(join(project.out, "old.md"), "Report every 30 minutes.\n");
    const { code, stdout } = await project.start(
      ["window", "check", "c.md", "--against", "old.md", "--json"],
      { cwd: project.out },
    ).ended;
    expect(code).toBe(2);
    expect(JSON.parse(stdout)).toMatchObject({
      duties: [{ id: expect.any(String), line: 1, statement: "Report hourly.", core: true }],
      problems: [{ line: 3, code: "vague-timing", fix: "The agent should commit before close." }],
      diff: { weakened: [{ reason: "It falls due every 1 hour, and fell due every 30 minutes." }, {}] },
    });
  });

  test("fix prints a patch that git applies, and writes only when asked", async ({ project }) => {
    const text = "\ufeff# Été\r\n\r\nRun `x`. Keep it\r\nsimple.\r\n";
    project.init({ "c.md": text });
    const { patch } = await project.json("window", "fix", "c.md");
    expect(project.read("c.md")).toBe(text);
    writeFileSync(join(project.out, "patch"), patch);
    project.git("apply", "--check", join(project.out, "patch"));

    expect((await project.pawl("window", "fix", "c.md", "--write", "--prefer", "informative")).code).toBe(0);
    expect(project.read("c.md")).toMatch(
      /^\ufeff# Été\r\n\r\nRun `x`. <!-- pawl: informative.*simple. <!--.*\r\n/s,
    );
  });

  test("init writes a charter that compiles, and overwrites none", async ({ project }) => {
    project.init({
      "plan.md": planOf(1),
      "migrations/1.sql": "",
      "package.json": '{"scripts":{"test":"true"}}',
    });
    expect((await project.pawl("window", "init")).code).toBe(0);
    const { duties } = await requireCharter(
      { file: join(project.root, "charter.md"), root: project.root },
      0,
    );
    expect(duties.map(({ binding }) => binding.kind)).toEqual([
      "plan",
      "report",
      "guard",
      "command",
      "approval",
    ]);
    expect((await project.pawl("window", "init")).stderr).toContain("exists already");
  });

  test("the example compiles with its tenets, and runs through a simulated window", async ({ project }) => {
    project.init();
    cpSync(new URL("../../../examples/charters", import.meta.url), project.root, { recursive: true });
    const charter = await requireCharter(
      { file: join(project.root, "night-shift.md"), root: project.root },
      NOON,
    );
    const { duties, sources } = charter;
    expect(sources.map(({ role }) => role)).toEqual(["charter", "tenets"]);
    expect(new Set(duties.map(({ form }) => form)).size).toBe(8);
    expect(simulateCharter(charter, NOON).isSound).toBe(true);
  });

  test.for([
    ["x".repeat(300_000), "larger than the limit"],
    ["Go. ".repeat(1001), "more than 1000 sentences"],
    ["<!--".repeat(1001), "more than 1000 comments"],
    [`---\ntitle: ${"x".repeat(9000)}\n---\n`, "front matter is longer"],
    ["N\0e\0v\0e\0r\0", "not UTF-8"],
    ["---\ntenets: gone.md\n---\n", "no such file"],
  ])("a source is refused with its cause (%#)", async ([text, cause], { project }) => {
    const file = join(project.out, "c.md");
    writeFileSync(file, text);
    await expect(loadCharter({ file, root: project.out })).rejects.toThrow(cause);
  });
});
