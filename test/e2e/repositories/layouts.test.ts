import { join } from "node:path";
import { expect } from "vitest";
import { planOf, readRun, test, WRITE } from "../../support/project.ts";
import { configOf } from "../agents/support.ts";

test("an uncommitted plan, and the documents and folders that it links, reach the agent and never land", async ({
  project,
}) => {
  project.init({ "docs/style.md": "Old style.\n", "docs/api.yaml": "old: api\n", ".gitignore": "notes/\n" });
  const text =
    "See [the design](docs/design.md), [the notes](notes/), [the style](docs/style.md), [the API](docs/api.yaml) and [the rest](.).";
  project.write({
    "plan.md": planOf([{ text }]),
    "docs/design.md": "",
    "docs/style.md": "New style.\n",
    "docs/api.yaml": "new: api\n",
    "notes/deep/idea.md": "",
    "notes/keys.json": "",
    "unlinked.md": "",
  });
  const { code } = await project.run(`cat > $OUT/prompt; find * -type f | sort > $OUT/files; ${WRITE}`);

  expect(code).toBe(0);
  expect(project.lines("files")).toEqual([
    "README.md",
    "docs/api.yaml",
    "docs/design.md",
    "docs/style.md",
    "notes/deep/idea.md",
    "plan.md",
  ]);
  expect(project.lines("prompt")).toEqual(expect.arrayContaining(["New style.", "new: api"]));
  expect(project.git("show", "--format=", "--name-only")).toBe("1.txt");
});

test("a plan outside the repository brings the prose beside it, and works on an unborn branch", async ({
  project,
}) => {
  project.init(null);
  project.write({
    "../plans/plan.md": planOf([{ text: "See [the specs](specs)." }]),
    "../plans/specs/a.md": "Be brief.\n",
  });
  const { code } = await project.pawl(
    "run",
    "../plans/plan.md",
    "--agent-command",
    `grep -q "Be brief" && ${WRITE}`,
  );

  expect(code).toBe(0);
  expect(project.landed()).toEqual(["1"]);
  expect(project.read("1.txt")).toBe("1\n");
  expect(project.git("status", "--porcelain")).toBe("");
});

test("starts from a subfolder of a linked worktree, with spaces and accents in every path", async ({
  project,
}) => {
  project.root = join(project.top, "mon dépôt");
  project.env.PAWL_HOME = join(project.top, "état de pawl");
  const file = "l'appli web/résumé final.txt";
  project.init({
    "l'appli web/mon plan é.md": planOf([{ files: [file], check: `test -f "${file}"` }]),
    "l'appli web/Makefile": 'test:\n\tcat "clé privée.env" "généré ici"\n',
  });
  const linked = join(project.top, "côté b");
  project.git("worktree", "add", "--quiet", "-b", "café", linked);
  project.write({ "../côté b/l'appli web/clé privée.env": "" });
  const flags = ["--copy", "l'appli web/clé privée.env", "--setup", `touch "l'appli web/généré ici"`];
  const args = ["run", "mon plan é.md", "--json", "--agent-command", `echo 1 > "${file}"`, ...flags];
  const { code, run, stderr } = readRun(
    await project.start(args, { cwd: join(linked, "l'appli web") }).ended,
  );

  expect(code).toBe(0);
  expect(stderr).toMatch(/checks +.*make test/);
  expect(run).toMatchObject({ plan: "l'appli web/mon plan é.md", target: "café" });
  expect(project.git("-c", "core.quotePath=false", "show", "--format=", "--name-only", "café")).toBe(file);
  expect(project.read(`../côté b/${file}`)).toBe("1\n");
  expect(project.landed("main")).toEqual([]);
});

test("a change to a protected path is sent back", async ({ project }) => {
  project.init({
    "plan.md": planOf(1),
    "migrations/1.sql": "old\n",
    ...configOf({ protect: "migrations/" }),
  });
  const { tasks } = await project.run(
    `${WRITE}; if grep -q "which the config protects"; then git checkout HEAD migrations; else rm migrations/1.sql; fi`,
  );

  expect(tasks[1]).toMatchObject({ state: "landed", repairs: ["revise"] });
  expect(project.read("migrations/1.sql")).toBe("old\n");
});
