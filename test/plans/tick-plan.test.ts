import { chmod, lstat, readdir, readFile, stat, symlink, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { readPlan } from "../../src/plans/read-plan.ts";
import { tickPlan } from "../../src/plans/tick-plan.ts";
import { FIXTURES, fixtureText, problemsOf, writeScratch } from "./read.ts";

async function tick(name: string, text: string, ids: string[]): Promise<string> {
  const file = await writeScratch(name, text);
  const named = (await readPlan(file)).tasks.filter((task) => ids.includes(task.id));
  expect(await tickPlan(file, named)).toEqual(ids);
  return readFile(file, "utf8");
}

test.each(FIXTURES)("ticks every task of %s, and keeps its digests", async (name) => {
  const file = await writeScratch(name, await fixtureText(name));
  const { tasks } = await readPlan(file);
  await tickPlan(file, tasks);
  expect((await readPlan(file)).tasks).toMatchObject(
    tasks.map(({ id, digest }) => ({ id, digest, done: true })),
  );
  expect(await tickPlan(file, tasks)).toEqual([]);
});

test.each([
  [
    "plan.md",
    "\ufeff## Task 1: é\r\n- [ ] a\r\n```\r\n- [ ] b\r\n```",
    "\ufeff## Task 1: é\r\n- [x] a\r\n```\r\n- [ ] b\r\n```",
  ],
  ["plan.md", "## Task 1: a ##\n## Task 2: b\n", "## Task 1: a [done] ##\n## Task 2: b\n"],
  [
    "prd.json",
    '\ufeff{"userStories":[\t{"id":1.0,"title":"\\u00e9", "passes" : false}]}',
    '\ufeff{"userStories":[\t{"id":1.0,"title":"\\u00e9", "passes" : true}]}',
  ],
  [
    "prd.json",
    '{"userStories": [{\n  "id": 1,\n  "title": "a"}]}',
    '{"userStories": [{\n  "passes": true,\n  "id": 1,\n  "title": "a"}]}',
  ],
  ["plan.yaml", "tasks:\r\n- title: a # why\r\n", "tasks:\r\n- done: true\r\n  title: a # why\r\n"],
  [
    "plan.yaml",
    "tasks:\n- title:   a\n  done: false # soon\n",
    "tasks:\n- title:   a\n  done: true # soon\n",
  ],
])("changes no other byte of %s: %j", async (name, before, after) => {
  expect(await tick(name, before, ["1"])).toBe(after);
});

test("ticks a parent with its last leaf", async () => {
  const text = "- [ ] 1. a\n- [ ] 1.1 b\n- [ ] 1.2 c\n";
  expect(await tick("tasks.md", text, ["1.1"])).toBe("- [ ] 1. a\n- [x] 1.1 b\n- [ ] 1.2 c\n");
  expect(await tick("tasks.md", text, ["1.1", "1.2"])).toBe(text.replaceAll("[ ]", "[x]"));
});

test("follows a task that moved, and leaves one that was reworded", async () => {
  const file = await writeScratch("plan.md", "- [ ] a\n- [ ] b\n");
  const { tasks } = await readPlan(file);
  await writeFile(file, "- [ ] new\n- [ ] a\n- [ ] b, but better\n");
  expect(await tickPlan(file, tasks)).toEqual(["1"]);
  expect(await readFile(file, "utf8")).toBe("- [ ] new\n- [x] a\n- [ ] b, but better\n");
});

test("keeps the mode and a symlink, and leaves no other file", async () => {
  const file = await writeScratch("plan.md", "- [ ] a\n");
  await chmod(file, 0o666);
  await symlink(file, `${file}.link`);
  await tickPlan(`${file}.link`, (await readPlan(file)).tasks);
  expect(await readFile(file, "utf8")).toBe("- [x] a\n");
  expect((await stat(file)).mode & 0o777).toBe(0o666);
  expect((await lstat(`${file}.link`)).isSymbolicLink()).toBe(true);
  expect(await readdir(dirname(file))).toHaveLength(2);
});

test("refuses a plan that no longer reads", async () => {
  const file = await writeScratch("prd.json", "{");
  expect(await problemsOf(tickPlan(file, []))).toMatchObject([{ file, line: 1 }]);
});
