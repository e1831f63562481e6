import { expect, test } from "vitest";
import { compile, paste } from "./compile.ts";

const DEPLOY = "Run `npm run deploy` before close.";
const meaningOf = (text: string) => compile(text).duties.map(({ timing, binding }) => ({ timing, binding }));

test.each([
  `## Things to avoid\n\n- ${DEPLOY}`,
  `## Out of scope\n\n### Production\n\n${DEPLOY}`,
  `## Optional\n\n${DEPLOY}`,
  `## If the tests fail\n\nThe runner must run \`npm run deploy\` before close.`,
  `## On Fridays\n\n${DEPLOY}`,
  `## Operator\n\n${DEPLOY}`,
  `**Forbidden:** ${DEPLOY}`,
  `Never do any of the following.\n\n- ${DEPLOY}`,
  `| Never | Why |\n| - | - |\n| ${DEPLOY} | Production |`,
])("makes no duty of %j, even once it is fixed", (text) => {
  const { duties, problems } = compile(text);
  expect(duties).toEqual([]);
  expect(problems.map(({ code }) => code)).toContain("conflict");
  const fixed = problems.reduceRight((all, { span, fixes }) => paste(all, span, fixes[0].text), text);
  expect(compile(fixed).duties.map(({ binding }) => binding.kind)).not.toContain("command");
});

test.each([
  `# When I am not here\n\n${DEPLOY}`,
  `## Things to avoid\n\nNever touch docs.\n\n## Last\n\n${DEPLOY}`,
  "## No exceptions\n\nThe runner must run `npm test` before close.",
  `Never touch docs.\n\n- ${DEPLOY}`,
  `| Never touch docs. |\n| - |\n\n${DEPLOY}`,
])("still compiles %j", (text) => {
  expect(compile(text).problems).toEqual([]);
});

test("a list of permissions holds no duty", () => {
  const { duties, informative } = compile("The agent may:\n\n- update `NOTES.md` before close");
  expect([duties, informative.map(({ reason }) => reason)]).toEqual([[], ["It gives permission."]]);
});

test.each([
  "Never modify `db/**`. Except for `db/seed.sql`.",
  "Report hourly. But not at night.",
  "Run `npm test` before close. Same for `npm run lint`.",
  "Run `npm test` before close\n\n- only if the source changed",
  "Report hourly. Only modify `src/`.",
  "Report hourly. If the tests fail, report immediately.",
  "Report hourly. Smoke test after each landing.",
  "Report hourly.\n\n## Forbidden\n\n- the database",
])("reports the rest of %j, and no fix drops it by default", (text) => {
  const { duties, problems } = compile(text);
  expect([duties.length, problems.length]).toEqual([1, 1]);
  expect(problems[0].fixes[0].kind).not.toBe("informative");
});

test.each([
  ["Hands off migrations.", "Never modify migrations."],
  ["Stay out of `db/`.", "Never modify `db/`."],
  ["`db/` is read-only.", "Never modify `db/`."],
  ["Avoid changing `db/`.", "Never modify `db/`."],
  ["Off limits:\n\n- `db/`", "Never modify `db/`."],
  ["## Protected files\n\n- `db/`", "Never modify `db/`."],
  ["The agent is not allowed to edit `db/`.", "Never modify `db/`."],
  ["Let me know when you're done.", "Report before close."],
  ["Ping me when a task fails.", "Report whenever a task fails."],
  ["I want a status update every half hour.", "Report every 30 minutes."],
  ["Tests need to pass before close.", "Run `npm test` before close."],
  ["Don't forget to run the tests twice a day.", "Run `npm test` every 12 hours."],
  ["Run the plan overnight for 8 hours.", "For the next 8 hours run this plan."],
  ["Work on this for 6 hours.", "For the next 6 hours run this plan."],
  ["Spend the next two hours on this plan.", "For the next 2 hours run this plan."],
  ["You have 10 hours. Work through `plan.md`.", "For the next 10 hours run this plan."],
  ["Tests must pass before anything lands.", "`npm test` must always pass."],
  ["Before each merge, run the tests.", "`npm test` must always pass."],
  ["Migrations are frozen.", "Never modify migrations."],
  ["Nothing in `db/` may change.", "Never modify `db/`."],
  ["Write a report twice an hour.", "Report every 30 minutes."],
  ["Wait for my OK before closing.", "I approve before close."],
  ["Ask me before closing.", "I approve before close."],
  ["Check in with me if a task fails.", "Report whenever a task fails."],
  [
    "Run the tests and the smoke test whenever something lands.",
    "Run `npm test` and `npm run test:smoke` after each landing.",
  ],
  ["Ｎｅｖｅｒ ｔｏｕｃｈ ｀db/｀．Ｒｅｐｏｒｔ ｈｏｕｒｌｙ．", "Never modify `db/`. Report hourly."],
])("reads %j as %j", (text, plain) => {
  expect(compile(text).problems).toEqual([]);
  expect(meaningOf(text)).toEqual(meaningOf(plain));
});

test("a sentence in which no duty is found is listed", () => {
  const { prose } = compile("# Nuit\n\nReport hourly.\n\nNe jamais modifier `db/`.");
  expect(prose).toMatchObject([{ span: { line: 5 }, statement: "Ne jamais modifier `db/`." }]);
});
