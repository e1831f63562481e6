import { describe, expect, test } from "vitest";
import { firstTask, read } from "../read.ts";

describe("the digest", () => {
  const TASK = "### Task 2: Pay\nWave: 2\nBlocked by: Task 1\nVerify: `npm test`\n- [ ] Charge the card";

  async function digestOf(task: string): Promise<string | undefined> {
    return (await read("### Task 1: Price", "Wave: 1", task)).tasks[1]?.digest;
  }

  test.each([
    ["Task 2", "Task 7"],
    ["[ ]", "[x]"],
    ["Wave: 2", "Wave: 5"],
    ["Blocked by: Task 1", "Blocked by: —"],
    ["card", "card  \n\n---\n"],
  ])("stays when %j becomes %j", async (before, after) => {
    expect(await digestOf(TASK.replace(before, after))).toBe(await digestOf(TASK));
  });

  test.each([
    ["Pay", "Refund"],
    ["npm test", "npm run lint"],
    ["the card", "the account"],
  ])("changes when %j becomes %j", async (before, after) => {
    expect(await digestOf(TASK.replace(before, after))).not.toBe(await digestOf(TASK));
  });

  test("differs between tasks with the same text", async () => {
    const { tasks } = await read("- [ ] Run the suite", "- [ ] Run the suite");
    expect(tasks[0]?.digest).not.toBe(tasks[1]?.digest);
  });
});

test.each([
  ["### Task 1: a\nManual: yes", true],
  ["### Task 1: a\nOwner: human", true],
  ["### Task 1: a\n**Agent:** human", true],
  ["### Task 1: a\nManual: no", false],
  ["### Task 1: Manual check\nVerify: `npm test`", false],
])("%j is for a person: %s", async (text, manual) => {
  const { contract } = firstTask(await read(text));
  expect(contract.manual).toBe(manual);
  expect(contract.agent).toBeUndefined();
});

test("a tests-first task keeps only the checks that it can pass", async () => {
  const task = firstTask(
    await read("### Task 1: Write failing tests", "Acceptance: `test -f a.test.js`, `node --test`"),
  );
  expect(task.contract).toMatchObject({ leavesRed: true, checks: [{ command: "test -f a.test.js" }] });
  expect(task.leftOut).toMatchObject([{ command: "node --test", reason: "it is expected to fail" }]);
});
