import { expect, test } from "vitest";
import { findQuestion } from "../../../src/engine/local/agent-ending.ts";

test.for([
  "Which database should I use?",
  "**Which one?** I can do either.",
  "Which one?\n\n1. SQLite\n2. Postgres",
  "Which one?\n\n- SQLite\n- Postgres\n\nLet me know, and I will go on.",
  "我应该用哪个数据库？",
])("%j asks a question", (reply) => {
  expect(findQuestion(reply)).toBe(reply);
});

test.for([
  "",
  "Why did it fail? A typo.\n\nIt is fixed.",
  "It already uses `user?.name` and /search?q=1.",
  "It is done already.\n\nLet me know if you need more.",
])("%j does not", (reply) => {
  expect(findQuestion(reply)).toBeUndefined();
});
