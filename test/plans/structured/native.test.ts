import { expect, test } from "vitest";
import * as z from "zod";
import { parsePlan } from "../../../src/plans/read-plan.ts";
import { nativePlanSchema } from "../../../src/plans/structured/native-schema.ts";
import { problemsOf, readFixture } from "../read.ts";

test("reads the native form", async () => {
  const plan = await readFixture("native.yaml");
  expect(plan).toMatchObject({ dialect: "yaml", title: "Invoices", links: ["docs/money.md"] });
  expect(plan.tasks).toMatchObject([
    {
      id: "1.10",
      line: 5,
      contract: {
        files: ["src/total.ts"],
        checks: [{ command: "npm test -- total" }, { command: "cargo test", folder: "engine" }],
      },
    },
    { id: "pdf", needs: [], contract: { agent: "codex" } },
    { id: "3", needs: ["1.10", "pdf"], contract: { manual: true } },
  ]);
});

test("leaves out a check that would push", async () => {
  const { tasks } = await parsePlan("tasks:\n- title: a\n  checks: [git push]", "plan.yml");
  expect(tasks).toMatchObject([{ contract: { checks: [] }, leftOut: [{ command: "git push", line: 3 }] }]);
});

test.each([
  ["", 1, "no list of tasks"],
  ["tasks: []", 1, "no tasks"],
  ["tasks:\n- title: a\n  depends_on: [1]", 3, "depends_on"],
  ["tasks:\n- title: a\n  checks:\n  - true", 4, "quote `true`"],
  ["tasks:\n- title: a\n  wave: soon", 3, "tasks[0].wave"],
  ["tasks:\n- title: a\n  title: b", 3, "not valid YAML"],
  ["tasks: *missing", 1, "not valid YAML"],
])("refuses %j", async (text, line, cause) => {
  expect(await problemsOf(parsePlan(text, "plan.yaml"))).toMatchObject([
    { line, message: expect.stringContaining(cause) },
  ]);
});

test("the published schema is in step; `vitest --update` rewrites it", async () => {
  const schema = `${JSON.stringify(z.toJSONSchema(nativePlanSchema), null, 2)}\n`;
  await expect(schema).toMatchFileSnapshot("../../../schema/plan.schema.json");
});
