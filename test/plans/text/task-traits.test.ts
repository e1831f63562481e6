import { expect, test } from "vitest";
import { isManualTitle, isOptionalTitle, leavesTestsRed } from "../../../src/plans/text/task-traits.ts";

test.each([
  ["Manual smoke test", true],
  ["Manually verify the receipt", true],
  ["Rotate the keys (manual)", true],
  ["[HUMAN] Approve the copy", true],
  ["Write the user manual", false],
  ["Manual retry button", false],
  ["Replace manual testing with a script", false],
  ["Manually parse the header", false],
])("%j is manual: %s", (title, manual) => {
  expect(isManualTitle(title)).toBe(manual);
});

test.each([
  ["Add a cache (optional)", true],
  ["Optional: add a cache", true],
  ["Make the cache optional", false],
  ["Optional chaining in the parser", false],
  ["Tests (OPTIONAL - only if tests requested)", false],
])("%j is optional: %s", (title, optional) => {
  expect(isOptionalTitle(title)).toBe(optional);
});

test.each<[string, string[], boolean]>([
  ["Write failing tests for totals", [], true],
  ["Tests for totals", ["They must fail until task 2 implements totals."], true],
  ["Tests for totals", ["Run: `npm test`", "Expected: FAIL"], true],
  ["Specify totals", ["Tests first: this task leaves the suite red."], true],
  ["Tests for totals", ["Expected: FAIL", "Implement totals", "Expected: PASS"], false],
  ["Totals", ["Write failing tests.", "Implement totals."], false],
  ["Fix the failing tests", [], false],
  ["Tests for login", ["A wrong password should fail."], false],
  ["Tests for login", ["Add a test that login should fail without a password."], false],
  ["Reject bad input", ["Run: `shop nonsense`", "Expected: FAIL"], false],
])("%j with %j leaves tests red: %s", (title, sentences, red) => {
  expect(leavesTestsRed(title, [title, ...sentences])).toBe(red);
});
