import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseConfig } from "../../../src/config/parse-config.ts";
import { classifyMessage, INTENTS } from "../../../src/queues/routing/classify-message.ts";
import { DIRECT, PROJECTS, STATUS, TASKS, WORK } from "./cases.ts";

describe("the table of messages", () => {
  test.each(WORK)("%s: %s", (intent, message, request) => {
    expect(classifyMessage(message)).toMatchObject({ intent, request });
  });

  test.each(STATUS)("status: %s", (message) => expect(classifyMessage(message).intent).toBe("status"));
  test.each(DIRECT)("direct: %s", (message) => expect(classifyMessage(message).intent).toBe("direct"));

  test.each(PROJECTS)("a project: %s", (request) => {
    expect(classifyMessage(`走 loop：${request}`)).toMatchObject({ intent: "execute", scope: "project" });
  });

  test.each(TASKS)("a task: %s", (request) => {
    expect(classifyMessage(`use the loop: ${request}`)).toMatchObject({ intent: "execute", scope: "task" });
  });
});

test.each([
  ["use the docs loop to fix the typo", "execute", "docs"],
  ["Docs queue: fix the typo", "execute", "docs"],
  ["enqueue this in the docs queue: fix the typo", "execute", "docs"],
  ["add this to the docs queue: fix the typo", "enqueue", "docs"],
  ["丢进 Ironman loop：修复登录", "execute", "ironman-task-runner"],
  ["task-runner: fix the typo", "execute", "ironman-task-runner"],
  ["丢进 billing loop：修复登录", "execute", "billing"],
  ["status of the docs queue?", "status", "docs"],
  ["use the loop to fix the docs queue", "execute", undefined],
  ["docs: fix the typo", "direct", undefined],
])("names a queue: %s", (message, intent, queue) => {
  const found = classifyMessage(message, { queues: ["default", "docs", "ironman-task-runner"] });
  expect([found.intent, found.queue]).toEqual([intent, queue]);
});

test("configured phrases are literal text, under the same guards", () => {
  const yaml = `routing:
  execute: [ship it, "c++ (go)", 开工]
  enqueue: park it
  amend: one more thing
  status: how are we doing
  project: epic
`;
  const phrases = parseConfig(yaml, "config.yaml").routing;
  const classify = (message: string) => classifyMessage(message, { phrases });

  expect(classify("Ship it: the epic")).toMatchObject({
    intent: "execute",
    request: "the epic",
    scope: "project",
  });
  expect(classify("C++ (go): fix it").intent).toBe("execute");
  expect(classify("开工：修复登录").intent).toBe("execute");
  expect(classify("ship it: fix login, park it")).toMatchObject({ intent: "enqueue", request: "fix login" });
  expect(classify("One more thing: add a test")).toMatchObject({ intent: "amend", request: "add a test" });
  expect(classify("How are we doing?").intent).toBe("status");
  for (const message of ["don't ship it", "ship it?", 'he wrote "ship it"', "ccc go: fix it", "不要开工"]) {
    expect(classify(message).intent, message).toBe("direct");
  }
  expect(() => parseConfig("routing:\n  execute: ['']\n", "config.yaml")).toThrow(/config.yaml:2/);
});

describe("any message", () => {
  const pieces = [
    "走 loop",
    "use the loop",
    "enqueue",
    "只入队",
    "不要",
    "don't",
    "继续当前 loop",
    "please ",
  ];
  const marks = [...`：，？"'\`“”「>\n (İ😀`, "```"];
  const text = fc
    .array(fc.oneof(fc.constantFrom(...pieces, ...marks), fc.string({ unit: "binary", maxLength: 6 })))
    .map((parts) => parts.join(""));
  const seeded = { seed: 5, numRuns: 500 };

  test("gets an intent, and a request made of its own text", () => {
    const holds = (message: string) => {
      const { intent, request } = classifyMessage(message);
      expect(INTENTS).toContain(intent);
      for (const line of request.split("\n")) expect(message).toContain(line);
    };
    fc.assert(fc.property(text, holds), seeded);
  });

  test("starts work behind an invocation, and none inside a code block", () => {
    const holds = (message: string) => {
      expect(["execute", "enqueue"]).toContain(classifyMessage(`走 loop：${message}`).intent);
      expect(classifyMessage(`~~~\n${message.replaceAll("~", "")}\n~~~`).intent).toBe("direct");
    };
    fc.assert(fc.property(text, holds), seeded);
  });

  // Nothing is timed: at this length a quadratic step takes minutes, and the test would never end.
  test("is read in linear time", () => {
    for (const piece of [" ", "“", "' ", "a", "a-", ",", "不要走 loop ", "please ", "build a ", "，只入队"]) {
      const flood = piece.repeat(300_000 / piece.length);
      expect(classifyMessage(`走 loop：${flood}x`).intent).toMatch(/execute|enqueue/);
    }
  });
});
