import { expect, test } from "vitest";
import { findFrontMatter } from "../../src/core/markdown.ts";

test.each(["\n", "\r\n", "\r"])("front matter is found between its markers, with %j", (newline) => {
  const text = ["\ufeff--- ", "a: b --- c", "----\t", "Rest", "---"].join(newline);
  const { body, start, end } = findFrontMatter(text);
  expect([body, text.slice(start, start + 2), text.slice(end).trim()]).toEqual([
    `a: b --- c${newline}`,
    "a:",
    `Rest${newline}---`,
  ]);
});

test("a rule below the top, or one that no other follows, starts none", () => {
  // A pattern that can read CRLF as one break or as two takes twice as long for each of these lines.
  for (const text of ["# Title\n---\na: b\n---\n", `---\r\n${"a: b\r\n".repeat(100)}`])
    expect(findFrontMatter(text).end).toBe(0);
});
