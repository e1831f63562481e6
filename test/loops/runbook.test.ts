import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { MINUTE } from "../../src/core/duration.ts";
import { SECTION_TITLES } from "../../src/loops/runbook/outline.ts";
import { parseRunbook, readRunbook } from "../../src/loops/runbook/read-runbook.ts";
import { completeRunbook, scaffoldRunbook } from "../../src/loops/runbook/scaffold-runbook.ts";
import { test } from "../support/project.ts";
import { Rig } from "./rig.ts";

const loop = new Rig().add().loop();
const fresh = completeRunbook("# a\n", loop, 0);
const read = (text: string) => parseRunbook(text, loop, 0);
const flaws = (text: string) => read(text).problems.map(({ line, message }) => `${line ?? "-"} ${message}`);

test("a scaffold has the ten sections in order, and is sound", () => {
  expect(read(fresh)).toMatchObject({ problems: [], sections: SECTION_TITLES.map((title) => ({ title })) });
});

test("any time limit that a scaffold is given reads back the same", () => {
  const limits = fc.tuple(fc.integer({ min: 1, max: 10_000 }), fc.constantFrom(1, 1000, MINUTE));
  const property = fc.property(limits, ([amount, unit]) => {
    const values = { timeout: amount * unit };
    expect(read(completeRunbook("", loop, 0, { values }))).toMatchObject({ problems: [], values });
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("it reads the same however it was typed", () => {
  const typed = fresh
    .replace("maxItems: 5", "Max-Items：\u00a0７\nprotect:\n\t- secrets")
    .replace("timeout: 3h", "TIMEOUT:\t１０M")
    .replace("approval: never", "approval: Always")
    .replace("## Scope/bounds", "##\u00a04. SCOPE and Bounds:")
    .replace("## Proof", "## Ｐｒóof")
    .replaceAll("\n", "\r\n");
  expect(read(`\ufeff\r\n${typed}`)).toMatchObject({
    problems: [],
    values: { maxItems: 7, timeout: 10 * MINUTE, approval: "always", protect: ["secrets"] },
  });
});

test("the lint names what is missing, repeated, misplaced or unanswered", () => {
  expect(flaws(fresh.replace("## Proof", "```\n## Proof\n```"))).toEqual([
    '- Its runbook has no section "Proof".',
  ]);
  expect(flaws(`${fresh}\n## Intent\n\nMore.\n`)).toEqual([expect.stringContaining("appears twice")]);
  expect(flaws(`${fresh.replace("## Proof", "")}\n## Proof\n\nTODO\n`)).toEqual([
    expect.stringContaining("out of order"),
    expect.stringContaining("not answered"),
  ]);
});

test.each(["Proof (CI)", "5) Proof: what CI shows", "Proof — CI", "Proof - CI", "Proof（CI）"])(
  "%s is the section, and a second such heading is a part of it",
  (heading) => {
    const text = fresh.replace("## Proof", `## ${heading}\n\n### Proof (local)\n\n### Recovery (by hand)`);
    expect([flaws(text), completeRunbook(text, loop, 0)]).toEqual([[], text]);
  },
);

test("a loop may have the name of a section", ({ project }) => {
  const named = { ...loop, name: "recovery" };
  scaffoldRunbook(project.out, named, 0);
  expect(readRunbook(project.out, named, 0).problems).toEqual([]);
});

test.for([
  ["x".repeat(256 * 1024 + 1), "larger than the limit of 256 KB"],
  [Buffer.from(fresh, "utf16le"), "not UTF-8"],
] as const)("a file that cannot be a runbook is unusable (%#)", ([bytes, cause], { project }) => {
  project.write({ ".pawl/runbooks/a.md": "" });
  writeFileSync(join(project.root, ".pawl/runbooks/a.md"), bytes);
  expect(readRunbook(project.root, loop, 0)).toMatchObject({
    state: "unusable",
    problems: [{ message: expect.stringContaining(cause) }],
  });
});

test("a section in another script is answered", () => {
  expect(flaws(fresh.replace(/(## Proof\n\n).*/, "$1测试通过。"))).toEqual([]);
});

test.each([
  ["maxItems: 5", "maxItems: 0", "2 maxItems"],
  ["maxItems: 5", "maxItem: 5", "2 maxItem: There is no such key"],
  ["timeout: 3h", "timeout: 8d", "3 timeout: it is over 7d"],
  ["retireAfter: 30d", "retireAfter: soon", "6 retireAfter"],
  ["---", "# Title\n---", "3 maxItems: This value is outside the front matter"],
  ["# a", "# a\nApproval: always", "10 approval: This value is outside"],
  ["30d\n---", "30d", "2 maxItems: This value is outside the front matter"],
])("%s written as %s makes it unusable", (good, bad, flaw) => {
  const text = fresh.replace(good, bad);
  expect([read(text).state, flaws(text)[0]]).toEqual(["unusable", expect.stringContaining(flaw)]);
});

test.each(["budget: 2", "protect: src", "approval: landing"])("%s is refused for a command", (value) => {
  const text = fresh.replace("approval: never", value);
  expect(read(text).state).toBe("read");
  expect(parseRunbook(text, { ...loop, body: { kind: "command", command: "true" } }, 0).state).toBe(
    "unusable",
  );
});

test("completing any runbook keeps every line of it, and leaves nothing to add", () => {
  const line = fc.oneof(
    fc.string({ unit: fc.constantFrom(..."ab #$&é\t"), maxLength: 12 }),
    fc.constant("### Mine"),
  );
  const parts = fc.tuple(fc.subarray([...SECTION_TITLES]), fc.array(line, { maxLength: 3 }));
  const property = fc.property(parts, fc.constantFrom("\n", "\r\n"), ([titles, words], end) => {
    const lines = titles.flatMap((title) => [`## ${title}`, "My words.", ...words]);
    const completed = completeRunbook(lines.join(end), loop, 0);
    expect([flaws(completed), completeRunbook(completed, loop, 0)]).toEqual([[], completed]);
    const rest = completed.split(/\r?\n/);
    for (const each of lines) expect(rest.splice(0, rest.indexOf(each) + 1).at(-1)).toBe(each);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("no text makes reading throw", () => {
  const piece = fc.oneof(
    fc.constantFrom("---", "## Intent", "```", "<!--", "maxItems: *a", "- ["),
    fc.string(),
  );
  const property = fc.property(fc.array(piece), (pieces) => read(pieces.join("\n")).values.maxItems > 0);
  fc.assert(property, { seed: 1, numRuns: 200 });
});
