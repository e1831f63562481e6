import { truncate } from "node:fs/promises";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { MAX_PLAN_BYTES, MAX_TASKS } from "../../src/plans/limits.ts";
import { parsePlan, readPlan } from "../../src/plans/read-plan.ts";
import {
  byId,
  commandsOf,
  FENCE,
  FIXTURES,
  fixtureText,
  problemsOf,
  read,
  readFixture,
  writeScratch,
} from "./read.ts";

test("reads a plan with waves, fields and steps", async () => {
  const plan = await readFixture("waves.md");
  expect(plan).toMatchObject({
    dialect: "markdown",
    title: "Basket checkout",
    links: ["docs/checkout.md"],
    warnings: [],
  });
  expect(plan.context).toContain("Let a shopper pay");
  expect(plan.context).not.toContain("Price a basket");
  expect(byId(plan, (task) => task.wave)).toEqual({ 1: 1, 2: 1, 3: 2, 4: 3 });
  expect(byId(plan, (task) => task.dependsOn)).toEqual({ 1: [], 2: [], 3: ["1"], 4: ["1", "2", "3"] });
  expect(byId(plan, (task) => task.needs)).toEqual({ 1: [], 2: [], 3: ["1", "2"], 4: ["1", "2", "3"] });
  expect(byId(plan, commandsOf)).toEqual({
    1: ["node --test test/price.test.js"],
    2: ["test ! -f src/coupons.js"],
    3: ["npm test"],
    4: ["make check"],
  });
  expect(plan.tasks[3]?.leftOut).toEqual([
    { command: "bin/shop", line: 53, reason: "it is only mentioned in prose" },
    { command: "tools/ship.sh land", line: 55, reason: "it deploys, publishes or lands" },
  ]);
});

test.each(FIXTURES)("%s reads the same with a byte order mark and CRLF", async (name) => {
  const windows = `\ufeff${(await fixtureText(name)).replaceAll("\n", "\r\n")}`;
  expect(await readPlan(await writeScratch(name, windows))).toEqual(await readFixture(name));
});

test("reads 10,000 tasks in a chain", async () => {
  const text = Array.from(
    { length: 10_000 },
    (_value, index) => `### Task ${index + 1}: Part ${index}\n`,
  ).join("");
  expect((await parsePlan(text, "plan.md")).tasks.at(-1)?.needs).toEqual(["9999"]);
});

describe("refuses", () => {
  async function causeOf(file: string): Promise<string | undefined> {
    const [problem] = await problemsOf(readPlan(file, { shownAs: "mine.md" }));
    expect(problem?.file).toBe("mine.md");
    return problem?.message;
  }

  test("what is not a readable file", async () => {
    const folder = dirname(await writeScratch("plan.md", ""));
    expect(await causeOf(join(folder, "other.md"))).toBe("There is no such file.");
    expect(await causeOf(folder)).toBe("This is a folder, not a plan.");
    expect(await causeOf("/dev/null")).toBe("This is not a regular file.");
    expect(await causeOf(join(folder, "x".repeat(300)))).toContain("cannot be read");
  });

  test.each([Buffer.from([0x89, 0x50, 0xff]), Buffer.from("- [ ] a", "utf16le")])(
    "bytes that are not text",
    async (bytes) => {
      expect(await causeOf(await writeScratch("plan.md", bytes))).toBe("The plan is not UTF-8 text.");
    },
  );

  test("a plan over the limits", async () => {
    const file = await writeScratch("plan.md", "");
    await truncate(file, MAX_PLAN_BYTES + 1);
    expect(await causeOf(file)).toContain("limit of 16 MB");
    // No task's text is read, so the unknown id is not found.
    const many = read(`${"- [ ] a\n".repeat(MAX_TASKS)}- [ ] b (depends on task 0)`);
    expect(await problemsOf(many)).toMatchObject([
      { message: expect.stringContaining("the limit is 20000") },
    ]);
  });

  test.each(["", "# Notes\n\n## 1. Background\n\nWords.\n\n## 2. Risks\n"])(
    "a plan with no tasks",
    async (text) => {
      expect(await causeOf(await writeScratch("plan.md", text))).toBe("The plan has no tasks.");
    },
  );

  test("a plan that is all inside a fence", async () => {
    const problems = await problemsOf(read(`${FENCE}markdown`, "### Task 1: A", FENCE));
    expect(problems).toMatchObject([{ line: 2, fix: "Remove the fence around the tasks." }]);
  });

  test("colour codes, which would hide a task", async () => {
    const problems = await problemsOf(read("- [ ] a", "\u001b[1m- [ ] b"));
    expect(problems).toMatchObject([{ line: 2, message: "The plan holds terminal colour codes." }]);
  });

  test("with every problem at once, in order", async () => {
    const plan = read("### Task 1: A", "Depends on: Task 9", "### Task 1: B", "### Task: C");
    expect(await problemsOf(plan)).toMatchObject([
      { file: "plan.md", line: 2, message: expect.stringContaining("Unknown task 9") },
      { file: "plan.md", line: 3, message: expect.stringContaining("repeated") },
      { file: "plan.md", line: 4, message: expect.stringContaining("no number") },
    ]);
  });
});
