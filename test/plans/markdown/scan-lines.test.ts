import { expect, test } from "vitest";
import { byId, FENCE, idsOf, read } from "../read.ts";

test("headings and boxes inside a fence are examples", async () => {
  const plan = await read(
    "## Task 1: a",
    "- [x] b",
    `${FENCE}sh`,
    "## Task 7: fake",
    "- [ ] c",
    FENCE,
    "~~~",
    "## Task 1: fake",
    "~~~",
  );
  expect(byId(plan, (task) => task.done)).toEqual({ 1: true });
  expect(plan.warnings).toEqual([]);
});

test("a fence inside a fence of the same length hides no task and no step", async () => {
  const example = [`${FENCE}markdown`, "## Usage", `${FENCE}sh`, "shop", FENCE, "## Licence", FENCE];
  const plan = await read("### Task 1: a", "- [x] b", ...example, "- [ ] c", "### Task 2: d");
  expect(byId(plan, (task) => task.done)).toEqual({ 1: false, 2: false });
  expect(plan.warnings).toMatchObject([{ line: 11, message: expect.stringContaining("hide task 2") }]);
});

test("a bare fence inside a Markdown example does not end the task", async () => {
  const example = [`${FENCE}markdown`, "Print:", "", FENCE, "## Basket", FENCE, FENCE];
  const plan = await read("### Task 1: a", "- [x] b", ...example, "", "- [ ] c");
  expect(byId(plan, (task) => task.done)).toEqual({ 1: false });
});

test.each([
  ["to the end", [`${FENCE}js`, "a()", "### Task 2: b", "### Task 3: c"]],
  ["up to the next fence", [`${FENCE}js`, "### Task 2: b", `${FENCE}js`, FENCE, "### Task 3: c"]],
  [
    "so that later ones pair up wrongly",
    [FENCE, "### Task 2: b", FENCE, "x", FENCE, "### Task 3: c", FENCE, "y", FENCE],
  ],
])("numbering uncovers tasks when a fence stays open %s", async (_name, lines) => {
  const plan = await read("### Task 1: a", ...lines);
  expect(idsOf(plan)).toEqual(["1", "2", "3"]);
  expect(plan.warnings).toContainEqual({
    line: 2,
    message: "This code fence is not closed where it should be.",
  });
});

test("warns when the next task in the numbering is inside a sound fence", async () => {
  const plan = await read("### Task 1: a", FENCE, "### Task 2: b", FENCE);
  expect(idsOf(plan)).toEqual(["1"]);
  expect(plan.warnings).toMatchObject([{ line: 3, message: expect.stringContaining("read as an example") }]);
});
