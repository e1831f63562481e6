import { expect } from "vitest";
import { planOf, test, WRITE } from "../../support/project.ts";
import { openGates } from "../agents/support.ts";

test("setup runs once a workspace, and again only when a lockfile changes", async ({ project }) => {
  project.init({
    "plan.md": planOf([
      {},
      { needs: "Task 1", files: ["uv.lock"], check: "grep -q two deps/version" },
      { needs: "Task 2" },
    ]),
    "uv.lock": "one\n",
    ".gitignore": "deps/\n",
  });
  const setup =
    'mkdir deps && cp uv.lock deps/version && echo "$(basename "$PWD") $(cat uv.lock)" >> "$OUT/setups"';
  const { code } = await project.run(
    `cat deps/version >> $OUT/seen; if [ $PAWL_TASK_ID = 2 ]; then echo two > uv.lock; else ${WRITE}; fi`,
    ...["--setup", setup, "--jobs", "1"],
  );

  const setups = project.lines("setups");
  expect(code).toBe(0);
  expect(project.lines("seen")).toEqual(["one", "one", "two"]);
  expect(setups.filter((line) => line.startsWith("agent"))).toEqual(["agent-1 one", "agent-1 two"]);
  expect(setups).toEqual([...new Set(setups)]);
});

test("what setup made never lands, and hides none of the task's files beside it", async ({ project }) => {
  project.init({
    "plan.md": planOf([{ check: "test -f src/index.js -a -f src/schema.js" }]),
    ".gitignore": ".env\n",
  });
  project.write({ "config/.env": "KEY=1\n" });
  const setup =
    "mkdir -p src node_modules/dep && touch src/schema.js node_modules/dep/a.js && echo rewritten > README.md";
  const { code } = await project.run(
    "touch src/index.js config/app.json node_modules/dep/b.js; git add -A",
    ...["--setup", setup, "--copy", "config/.env"],
  );

  expect(code).toBe(0);
  expect(project.git("show", "--format=", "--name-only").split("\n")).toEqual([
    "config/app.json",
    "src/index.js",
  ]);
});

test("setup that fails on the base is a gate, and setup that the diff broke is a failed check", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1), "uv.lock": "sound\n" });
  const setup = 'touch "from-$(cat uv.lock)" && test -e "$OUT/online" && grep sound uv.lock';
  const agent = `${WRITE}; if grep -q "check-failed: Setup"; then echo sound > uv.lock; else echo broken > uv.lock; fi`;

  expect((await project.run(agent, "--setup", setup)).code).toBe(3);
  expect(await openGates(project)).toMatchObject([{ kind: "setup-failed" }]);
  expect(project.lines("calls")).toEqual([]);

  project.release("online");
  const { tasks } = await project.run(agent, "--setup", setup);
  expect(tasks[1]).toMatchObject({ state: "landed", repairs: ["revise"] });
  expect(project.git("show", "--format=", "--name-only")).toBe("1.txt");
});

test("setup sees the history, but cannot alter the shared hooks or git config", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  project.git("tag", "v1");
  // Half of such an index would stay behind in the workspace's own git folder.
  project.git("config", "core.splitIndex", "true");
  const config = project.read(".git/config");
  const setup = `git describe --tags --dirty && git status && git config core.hooksPath .husky/_ &&
    hooks=$(git rev-parse --git-common-dir)/hooks && mkdir -p "$hooks" && echo "exit 1" > "$hooks/pre-commit"`;

  expect((await project.run(WRITE, "--setup", setup)).code).toBe(0);
  expect(project.read(".git/config")).toBe(config);
  expect(project.has(".git/hooks/pre-commit")).toBe(false);
});

test("preflight notes the ignored files that workspaces lack, and copies of them never land", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1), ".gitignore": ".env*\n.claude/\n" });
  project.write({ ".env": "KEY=1\n", ".claude/settings.local.json": "{}", "certs/dev.pem": "pem\n" });
  const lacking = await project.run(WRITE, "--check", "grep KEY=1 .env");
  expect(lacking.stderr).toMatch(
    /will lack the ignored \.env, \.claude\/settings\.local\.json.*--copy \.env/,
  );
  expect(lacking.run).toMatchObject({ outcome: "held", tasks: [{ repairs: [] }] });
  expect((await project.run(WRITE, "--copy", "../out")).code).toBe(2);

  const { code } = await project.run(
    `cat .env certs/dev.pem && echo KEY=2 > .env && git add -f .env certs && git commit -qm Secrets && ${WRITE}`,
    ...["--onto", "other", "--copy", ".env", "--copy", "certs", "--check", "grep KEY=1 .env"],
  );
  expect(code).toBe(0);
  expect(project.git("show", "--format=", "--name-only", "other")).toBe("1.txt");
  expect(project.git("log", "--glob=refs/*", "--format=%s", "--", ".env", "certs")).toBe("");
  expect(project.read(".env")).toBe("KEY=1\n");
});

test("eight workspaces are made at once, each with its own temp folder and ports", async ({ project }) => {
  project.init({ "plan.md": planOf(8) });
  const note =
    'touch "$TMPDIR/mine" && echo "$TMPDIR $PORT $PAWL_PORT_FIRST $PAWL_PORT_LAST" >> "$OUT/places"';
  const { code } = await project.run(`${note}; ${WRITE}`, "--check", note, "--jobs", "8");

  const places = [...new Set(project.lines("places"))].map((line) => line.split(" "));
  const ports = places.flatMap(([, , first, last]) =>
    Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => Number(first) + index),
  );
  expect(code).toBe(0);
  expect(places.length).toBeGreaterThan(8);
  expect(new Set(places.map(([temp]) => temp)).size).toBe(places.length);
  expect(new Set(ports).size).toBe(places.length * 20);
  expect(places.filter(([, port, first]) => port !== first)).toEqual([]);
});

test("a check that passes only on its second try is reported as flaky", async ({ project }) => {
  const check = "sh flaky.sh";
  project.init({
    "plan.md": planOf([{ check }]),
    "flaky.sh": 'echo try >> "$OUT/tries"; [ $(wc -l < "$OUT/tries") != 1 ]',
  });
  const { code, run, tasks } = await project.run(WRITE);

  expect(code).toBe(0);
  expect(project.lines("tries")).toHaveLength(2);
  expect(tasks[1]).toMatchObject({ attempts: 1, flaky: [check] });
  expect(run.summary).toContain(`flaky: ${check}`);
});
