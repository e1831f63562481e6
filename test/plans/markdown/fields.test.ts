import { expect, test } from "vitest";
import { commandsOf, readTask } from "../read.ts";

test.each([
  "**Acceptance:** `npm test`",
  "**Acceptance**: `npm test`",
  "- **Acceptance**: `npm test`",
  "- [ ] Verify: `npm test`",
  "__Check:__ `npm test`",
  "_Verify: npm test_",
  "ACCEPTANCE : `npm test`",
  "**Acceptance\u00a0criteria:**\u00a0`npm test`",
  "**验收标准：** `npm test`",
  "#### Acceptance\n\n`npm test`",
  "**Acceptance**\n- `npm test`",
  "**Wave:** 1 | **Acceptance:** `npm test`",
  "**Verify:**\nRun: `npm test`\nExpected: PASS",
  "Test: `npm test`",
])("reads the field %j", async (text) => {
  expect(commandsOf(await readTask(text))).toEqual(["npm test"]);
});

test.each<[string, string[]]>([
  ["**Files:** a.ts, src/b.ts", ["a.ts", "src/b.ts"]],
  ["Files: `a.ts` and `Makefile`", ["a.ts", "Makefile"]],
  ["Files: a.txt b.txt", ["a.txt", "b.txt"]],
  ["**Files:**\n- Modify: `./a.ts:3-9, 20` (the `parse` call)\n- Test: `a.test.ts`", ["a.ts", "a.test.ts"]],
  ["- **Files**:\n  - src/**/*.ts\n- Notes on b.ts", ["src/**/*.ts"]],
  ["Files: `app/(shop)/[id]/page.tsx`, `docs/read me.md`", ["app/(shop)/[id]/page.tsx", "docs/read me.md"]],
  ["Files: `/srv/shop/src/a.ts`, `/etc/hosts`, `../b.ts`", ["src/a.ts"]],
  ["**Files:**\n- Read: `a.ts`\n- Modify only what the tests require.", []],
  ["Files: none", []],
  ["- Create: `src/a.ts`", ["src/a.ts"]],
])("reads the files of %j", async (text, files) => {
  expect((await readTask(text)).contract.files).toEqual(files);
});

test("tells deleted files from changed ones", async () => {
  const { contract } = await readTask(
    "Files:",
    "- Delete: `a.ts`",
    "- `b.ts` (delete)",
    "- Modify: `c.ts` (remove the flag)",
  );
  expect(contract).toMatchObject({ files: ["a.ts", "b.ts", "c.ts"], deletes: ["a.ts", "b.ts"] });
});

test("acceptance in prose becomes criteria, and the steps below do not", async () => {
  const { contract } = await readTask(
    "**Acceptance:**",
    "- `npm test`",
    "- Totals are rounded",
    "",
    "- [ ] Write it",
  );
  expect(contract.criteria).toEqual(["Totals are rounded"]);
});

test("reads the agent and the model, but not a data model", async () => {
  expect((await readTask("Agent: Codex", "**Model:** `gpt-5`")).contract).toMatchObject({
    agent: "codex",
    model: "gpt-5",
  });
  expect((await readTask("Model: Basket")).contract.model).toBeUndefined();
});
