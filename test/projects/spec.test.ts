import { expect, test } from "vitest";
import { skeletonOf } from "../../src/projects/spec/draft-spec.ts";
import { findLosses } from "../../src/projects/spec/find-losses.ts";
import { guessType } from "../../src/projects/spec/project-types.ts";
import { parseSpec } from "../../src/projects/spec/read-spec.ts";
import { item, requirement, specOf } from "./specs.ts";

const read = (parts = {}) => parseSpec(specOf(parts), "shop.yaml");
const R1 = requirement("R1", ["A"], "test -f A.txt", { evidence: ["report.md"] });
const D1 = { id: "D1", question: "Which currency?", authority: "The owner", blocks: ["A"] };

test.each([
  [{ outcome: " " }, /shop.yaml:1: outcome: It is not filled in/],
  [{ outcome: undefined }, /outcome: It is not filled in/],
  [{ scope: { in: [] } }, /scope.in: There is none/],
  [{ scope: { in: ["cart"], out: ["cart"] } }, /:6: scope.out.0: It is in scope too/],
  [{ requirements: [] }, /requirements: There is none/],
  [{ requirements: [{ ...R1, check: undefined }] }, /:9: requirements.0.check: It is not filled in/],
  [{ requirements: [{ ...R1, items: [] }] }, /items: There is none.\n {2}Fix: Name the backlog items/],
  [{ requirements: [{ ...R1, items: ["A", "Z"] }] }, /:11: .*The backlog has no item Z/],
  [{ requirements: [R1, { ...R1 }] }, /R1 is used twice/],
  [{ backlog: [item("A"), item("B")] }, /B serves no requirement/],
  [{ backlog: [item("A", { needs: ["A"] })] }, /A does not come earlier/],
  [{ backlog: [item("A", { checks: [] })] }, /checks: There is none/],
  [{ backlog: [item("A+1")] }, /It is not an id/],
  [{ decisions: [{ ...D1, blocks: ["Z"] }] }, /decisions.0.blocks: The backlog has no item Z/],
  [{ completion: "first-milestone" }, /completion: .*\n.*docs\/projects.md/],
  [{ status: "accepted" }, /status: There is no such key/],
])("refuses %j", (parts, problem) => {
  expect(() => read(parts)).toThrow(problem);
});

test("refuses YAML that cannot be read, with its place", () => {
  expect(() => parseSpec("outcome: a\nscope: [\n", "shop.yaml")).toThrow(/shop.yaml:3: /);
  expect(() => parseSpec("outcome: *.js\n", "shop.yaml")).toThrow(/shop.yaml:1: The alias .*\n {2}Fix: /);
});

test("a skeleton keeps the brief as text, and cannot be run", () => {
  const brief = "A shop.\nland: true\n# no comment";
  const { text } = skeletonOf({ file: "shop.yaml", brief, type: guessType("a web app for a shop") });
  expect(text).toContain("type: web_app");
  expect(() => parseSpec(text, "shop.yaml")).toThrow(/outcome: It is not filled in/);
  expect(parseSpec(text.replace(/""|\[\](?=\n {2}out|\n\n# What only)/g, "x"), "shop.yaml")).toMatchObject({
    brief,
    land: false,
  });
});

const BASE = { requirements: [R1], decisions: [D1] };

test.each([
  [{ requirements: [R1, requirement("R2", ["B"], "true")], backlog: [item("A"), item("B")] }],
  [{ requirements: [{ ...R1, evidence: ["report.md", "more.md"] }] }],
  [{ scope: { in: ["cart", "checkout", "refunds"] } }],
  [{ backlog: [item("A", { goal: "Another way" })], followUps: 5 }],
])("growing loses nothing: %j", (parts) => {
  expect(findLosses(read(BASE), read({ ...BASE, ...parts }))).toEqual([]);
});

test.each([
  [{ outcome: "A cart" }, "The outcome changes"],
  [{ scope: { in: ["cart"], out: ["refunds"] } }, "No longer in scope: checkout"],
  [{ scope: { in: ["cart", "checkout"], out: ["refunds", "tax"] } }, "Newly out of scope: tax"],
  [{ requirements: [{ ...R1, id: "R2" }] }, "Requirement R1 is removed"],
  [{ requirements: [{ ...R1, text: "Less" }] }, "Requirement R1 changes"],
  [{ requirements: [{ ...R1, check: "test -f A.txt || true" }] }, "The check of R1 changes"],
  [{ requirements: [{ ...R1, evidence: [] }] }, "R1 no longer needs the evidence report.md"],
  [{ decisions: [] }, "Decision D1 is removed or changed"],
  [{ decisions: [{ ...D1, blocks: [] }] }, "Decision D1 is removed or changed"],
])("shrinking is named: %j", (parts, loss) => {
  expect(findLosses(read(BASE), read({ ...BASE, ...parts }))).toEqual([expect.stringContaining(loss)]);
});
