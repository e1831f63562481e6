import { expect, test } from "vitest";
import { diffCharters } from "../../../src/windows/charter/diff-charters.ts";
import { compile, paste } from "./compile.ts";

test.each([
  ["Run `x`.", "no-timing", "Run `x` before close."],
  ["The runner must always report.", "no-timing", "The runner must always report every 1 hour."],
  ["Report regularly.", "vague-timing", "Report every 1 hour."],
  ["Report daily at 09:00.", "vague-timing", "Report daily at 09:00 UTC."],
  ["Report daily at 25:00 UTC.", "vague-timing", "Report daily at 09:00 UTC."],
  ["Report daily at 09:00 Mars/Base.", "vague-timing", "Report daily at 09:00 UTC."],
  ["Report every 0 hours.", "vague-timing", "Report every 1 hour."],
  ["Commit by 5pm.", "vague-timing", "Commit before close."],
  ["Commit by 2030-02-30 10:00 UTC.", "vague-timing", "executor=operator"],
  ["Run `x` hourly unless it rains.", "vague-timing", "executor=operator"],
  ["If CI is red:\n- The runner must report hourly.", "vague-timing", "executor=operator"],
  ["The intern must commit hourly.", "unknown-actor", "The agent must commit hourly."],
  ["The agent must approve before close.", "no-executor", "The operator must approve before close."],
  ["I must commit hourly.", "no-executor", "The agent must commit hourly."],
  ["Report to Slack hourly.", "no-executor", "Report to `slack` hourly."],
  ["Never touch secrets.", "no-check", "Never touch `**/secrets/**`."],
  ["Never touch `../other`.", "no-check", "executor=operator"],
  ["Never delete docs.", "no-check", "Never modify docs."],
  ["Run make check hourly.", "no-check", "Run `make check` hourly."],
  ["Keep it simple.", "no-check", "executor=operator"],
  ["## Duties\n- Tidiness", "no-check", "executor=operator"],
  ["## Never touch docs", "no-check", "id=line-1"],
  ["Run `x` at start and report hourly.", "compound-clause", "Run `x` at start. Report hourly."],
  ["Report hourly and at close.", "compound-clause", "Report hourly. Report at close."],
  ["Report before each landing.", "vague-timing", "Report after each landing."],
  ["Review the diff before close.", "unknown-actor", "I review the diff before close."],
  ["Check in hourly.", "no-check", "Report hourly."],
  ["Never touch the schema in `db/a.sql`.", "no-check", "Never touch `db/a.sql`."],
  ["Report hourly before close.", "compound-clause", "executor=operator"],
  [`You must ${"very ".repeat(300)}much.`, "compound-clause", "executor=operator"],
  ["Never touch docs. Update `docs/a.md` hourly.", "conflict", "executor=operator"],
  ["Never touch docs before close.", "conflict", "Never touch docs."],
  ["Run this plan hourly.", "conflict", "Run this plan."],
  ["Run this plan. Run the plan `other.md`.", "conflict", "executor=operator"],
  ["Commit hourly. <!-- pawl: id=a --> Report hourly. <!-- pawl: id=a -->", "conflict", "Report hourly."],
  ["The window lasts 2h. For the next 3 hours report hourly.", "conflict", "For the next 2 hours"],
  ["Report every 2 days.", "outside-window", "Report before close."],
  ["Report every second.", "outside-window", "Report every 18 seconds."],
  ["Commit by 2030-01-07 11:00 UTC.", "outside-window", "Commit before close."],
  ["Report hourly. <!-- pawl: informative -->", "bad-binding", "Report hourly."],
  ['Report hourly. <!-- pawl: chek="x" -->', "bad-binding", "Report hourly."],
  ['Report hourly.\n<!-- pawl: informative="x" -->\nCommit hourly.', "bad-binding", "unused"],
  ["---\nlenght: 2h\n---\nReport hourly.", "bad-setting", "# lenght: 2h"],
  ["---\nlength: soon\n---\nReport hourly.", "bad-setting", "length: 12h"],
  ["---\nlength: [\n---\nReport hourly.", "bad-setting", "# length: ["],
  ["---\nsinks: *a\n---\nReport hourly.", "bad-setting", "# sinks"],
  ["Report hourly.\n```\nNever touch docs.\n", "open-fence", "```"],
  ["# Title", "no-duties", "I approve before close."],
])("%j is %s, and each of its fixes compiles", (text, code, best) => {
  const { problems } = compile(text);
  expect(problems).toMatchObject([{ code }]);
  const [{ span, fixes }] = problems;
  expect(fixes[0].text).toContain(best);
  for (const fix of fixes) {
    const left = compile(paste(text, span, fix.text)).problems;
    expect(left.filter((problem) => problem.code !== "no-duties" || fix.kind !== "informative")).toEqual([]);
  }
});

test("all problems come at once, each with the three kinds of fix", () => {
  const { problems } = compile("Run `x`. Report soon.\n\nThe cat must sleep.");
  expect(
    problems.map(({ span, fixes }) => [span.line, span.column, fixes.map(({ kind }) => kind).sort()]),
  ).toEqual(
    [
      [1, 1],
      [1, 10],
      [3, 1],
    ].map((place) => [...place, ["bind", "informative", "rewrite"]]),
  );
});

const diffOf = (before: string, after: string) =>
  diffCharters(compile(before).charter, compile(after).charter);

test("a diff tells added, changed and removed duties from moved ones", () => {
  const diff = diffOf(
    "Report every 2 hours. Commit hourly. Never touch docs.",
    "Never touch docs.\n\nReport hourly. I approve before close.",
  );
  expect(diff).toMatchObject({
    added: [{ verb: "approve" }],
    changed: [{ after: { statement: "Report hourly." } }],
    removed: [{ verb: "commit" }],
    weakened: [{ reason: "It is removed." }],
  });
});

test.each([
  ["Report hourly.", "Report every 2 hours."],
  ["The agent must commit hourly.", "The agent should commit hourly."],
  ["Never touch docs or migrations.", "Never touch docs."],
  ["Run `x` at start and close.", "Run `x` at start."],
  ["Run `x` within 1 hour of each landing.", "Run `x` after each landing."],
  ["Commit within 1 hour of start.", "Commit within 2 hours of start."],
  ["Report hourly.", "The window lasts 2 hours. Report hourly."],
  ["Report hourly.", "---\ngrace: 1h\n---\nReport hourly."],
  ["Run `x` hourly.", "Run `x` hourly. <!-- pawl: on-failure=record-debt -->"],
])("going from %j to %j is a weakening, and going back is not", (strong, weak) => {
  expect(diffOf(strong, weak).weakened).toHaveLength(1);
  expect(diffOf(weak, strong).weakened).toEqual([]);
});

test("another command or claim under the same id is a weakening", () => {
  const mark = (text: string, keys = "") => `${text} <!-- pawl: id=a ${keys} -->`;
  expect(diffOf(mark("Run `x` hourly."), mark("Run `true` hourly.")).weakened).toHaveLength(1);
  const attested = (text: string) => mark(text, "executor=operator");
  expect(diffOf(attested("Keep it simple."), attested("Keep it.")).weakened).toHaveLength(1);
});
