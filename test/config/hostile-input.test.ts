import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { listCommands } from "../../src/agents/actions/list-commands.ts";
import { loadConfig } from "../../src/config/load-config.ts";
import { parseConfig } from "../../src/config/parse-config.ts";
import { parseDuration } from "../../src/core/duration.ts";
import { InputError } from "../../src/core/errors.ts";
import { shellQuote, splitCommands } from "../../src/core/shell.ts";
import { simpleCommands } from "../../src/engine/judging/command-words.ts";
import { splitShell } from "../../src/plans/commands/split-shell.ts";
import { parsePlan } from "../../src/plans/read-plan.ts";
import { selectTasks } from "../../src/plans/select-tasks.ts";
import { parseSpec } from "../../src/projects/spec/read-spec.ts";
import { item, requirement, specOf } from "../projects/specs.ts";

const SEEDED = { seed: 1, numRuns: 150 };
const CONFIG = "agent: claude\njobs: 4\nchecks:\n  - npm test\ntimeout: 30m\nbudget:\n  run: 5\n";
const NOISE = [
  ..."[]{}:,-#&*!|>'\"`\\$();\n\r\t \0\u00a0\ufeff",
  "---",
  "<<",
  "&a ",
  "*a",
  "? ",
  "__proto__: ",
];
const noise = fc
  .array(fc.oneof(fc.constantFrom(...NOISE), fc.string({ maxLength: 3 })))
  .map((parts) => parts.join(""));
const parse = (text: string) => parseConfig(text, "config.yaml");

function answersOrRefuses(read: () => unknown) {
  try {
    read();
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
  }
}

test.each([
  ["CRLF and a byte order mark", `\ufeff${CONFIG.replaceAll("\n", "\r\n")}`],
  ["carriage returns alone", CONFIG.replaceAll("\n", "\r")],
  ["non-breaking spaces", CONFIG.replaceAll(" ", "\u00a0")],
  [
    "full-width marks",
    CONFIG.replaceAll(":", "：")
      .replace(/ (?!test)/g, "\u3000")
      .replace("30m", "３０ｍ"),
  ],
])("a config reads the same with %s", (_name, text) => {
  expect(parse(text)).toEqual(parse(CONFIG));
});

const tenfold = (level: number) => `l${level + 1}: &l${level + 1} [${`*l${level},`.repeat(10)}]\n`;

test.each([
  [`checks: ${"[".repeat(10_000)}`, /deeper than the limit of 64/],
  [`a: &a x\nb: [${"*a,".repeat(2001)}]`, /limit of 2000 aliases/],
  [`l0: &l0 x\n${[0, 1, 2, 3, 4, 5, 6, 7].map(tenfold).join("")}`, /Excessive alias count/],
  ["jobs: 1\nchecks: &a [*a]", /:2: The alias \*a is inside its own anchor/],
  ["jobs: 1\nprotect: *.lock", /:2: The alias \*.lock has no anchor/],
  ["jobs: 1\njobs: 2", /:2: The key jobs is there twice/],
  ["jobs: 1\n---\njobs: 2", /:2: It holds more than one document/],
  [`copy: [${"a,".repeat(10_001)}]`, /copy: .*10000/],
  ["jobs：4", /plain colon/],
  ["```yaml\njobs: 4\n```", /:1: It is inside a Markdown code fence/],
  ["budget:\n\trun: 5", /:2: Tabs/],
])("refuses config %# with its cause", (text, cause) => {
  expect(() => parse(text)).toThrow(cause);
});

test.each([
  [Buffer.alloc(1024 * 1024 + 1, "#"), /config is larger than the limit of 1 MB/],
  [Buffer.from("protect: café", "latin1"), /config is not UTF-8/],
  [Buffer.from("jobs: 2", "utf16le"), /config is not UTF-8/],
])("refuses config file %# before it is parsed", async (bytes, cause) => {
  const root = mkdtempSync(join(tmpdir(), "pawl-config-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, ".pawl"));
  writeFileSync(join(root, ".pawl/config.yaml"), bytes);
  await expect(loadConfig(root)).rejects.toThrow(cause);
});

test("hundreds of a plan's tasks may share one anchor", async () => {
  const text = `tasks:\n- { title: a, checks: &all [npm test] }\n${"- { title: b, checks: *all }\n".repeat(200)}`;
  expect((await parsePlan(text, "plan.yaml")).tasks).toHaveLength(201);
});

test("a plan's full-width box is a box, and its full-width id gets a warning", async () => {
  const { tasks, warnings } = await parsePlan("- ［x］ a\n- ［ ］ T００２ b\n", "plan.md");
  expect(tasks.map(({ done }) => done)).toEqual([true, false]);
  expect(warnings).toMatchObject([{ line: 2, message: expect.stringContaining("Full-width") }]);
});

test("a spec keeps the ids 1.1 and 1.10 apart", () => {
  const text = specOf({
    backlog: [item("1.1"), item("1.10")],
    requirements: [requirement("R", ["1.1", "1.10"], "true")],
  });
  expect(parseSpec(text.replaceAll('"1.10"', "1.10"), "spec.yaml").backlog.map(({ id }) => id)).toEqual([
    "1.1",
    "1.10",
  ]);
});

test.each([
  ["config", CONFIG, parse],
  ["spec", specOf(), (text: string) => parseSpec(text, "spec.yaml")],
])("a damaged %s is read or refused", (_name, sound, read) => {
  const property = fc.property(fc.nat(sound.length), fc.nat(8), noise, (at, cut, put) =>
    answersOrRefuses(() => read(sound.slice(0, at) + put + sound.slice(at + cut))),
  );
  fc.assert(property, SEEDED);
});

test("a duration is a whole number of milliseconds above zero, or nothing", () => {
  const text = fc.oneof(
    noise,
    fc.stringMatching(/^[\d.]{1,9} ?[a-z]{1,2}$/),
    fc.constant(`${"9".repeat(400)}d`),
  );
  const isSound = (milliseconds = 1) => Number.isInteger(milliseconds) && milliseconds > 0;
  fc.assert(
    fc.property(text, (each) => isSound(parseDuration(each))),
    SEEDED,
  );
});

test("any text can be split as shell, and quoted text stays one word", () => {
  const property = fc.property(noise, (text) => {
    for (const split of [listCommands, splitShell, simpleCommands]) split(text);
    expect(splitCommands(`echo ${shellQuote(text)} && ls`).map(({ words }) => words.length)).toEqual([2, 1]);
  });
  fc.assert(property, SEEDED);
});

test("any selection of tasks is made or refused", async () => {
  const plan = await parsePlan("- [ ] 1 a\n  - [ ] 1.1 b\n- [ ] 2 c\n", "plan.md");
  const ids = fc.array(fc.oneof(noise, fc.constantFrom("1", "1.1", "2", "1-2", "2..1")));
  fc.assert(
    fc.property(ids, (only) => answersOrRefuses(() => selectTasks(plan, { only }))),
    SEEDED,
  );
});
