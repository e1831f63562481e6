import { expect, test } from "vitest";
import { HOUR, MINUTE } from "../../../src/core/duration.ts";
import { expandDuty } from "../../../src/windows/charter/expand-duty.ts";
import { describeTiming } from "../../../src/windows/charter/explain-duty.ts";
import { compile, NOON, STORY } from "./compile.ts";

function onlyDuty(text: string) {
  const { duties, problems } = compile(text);
  expect(problems).toEqual([]);
  expect(duties).toHaveLength(1);
  return duties[0];
}

test("plain commands compile, and say how their words were resolved", () => {
  const { duties, problems, settings } = compile(STORY);
  expect(problems).toEqual([]);
  expect(settings).toMatchObject({ lengthMs: 12 * HOUR, plan: "/repo/plan.md" });
  expect(duties.map(({ binding, core, resolutions }) => [binding, core, ...resolutions])).toEqual([
    [{ kind: "plan", path: "/repo/plan.md" }, true, '"this plan" is `plan.md`'],
    [{ kind: "report", sinks: [] }, true],
    [{ kind: "guard", paths: ["db/migrations/**"] }, true, '"migrations" is `db/migrations/`'],
    [{ kind: "command", command: "npm run test:smoke" }, true, '"the smoke test" is `npm run test:smoke`'],
    [{ kind: "approval" }, true],
  ]);
});

test("words that name nothing, or two things, are not guessed at", () => {
  const bare = compile(STORY, { paths: [], scripts: [] });
  expect(bare.problems.map(({ code }) => code)).toEqual(["no-executor", "no-check", "no-check"]);
  expect(bare.settings.lengthMs).toBe(12 * HOUR);

  const scripts = ["npm run smoke", "make smoke"].map((command) => ({ name: "smoke", command }));
  expect(compile(STORY, { scripts }).problems).toMatchObject([
    { message: expect.stringContaining("make smoke") },
  ]);
});

test.each([
  ["Before start, the runner must run `npm test`.", "gate", "pre-start", "runner", "run"],
  ["The runner must send a report every 3 hours.", "cadence", "cadence", "runner", "report"],
  ["The agent must update `PLAN.md` within 2 hours of start.", "deadline", "continuous", "agent", "write"],
  ["After each task lands, the runner must run `make smoke`.", "trigger", "continuous", "runner", "run"],
  ["`npm run lint` must always pass.", "invariant", "continuous", "runner", "run"],
  ["The agent must never modify `docs/**`.", "prohibition", "continuous", "agent", "never-modify"],
  ["The agent must recite `TENETS.md` at start and close.", "recital", "start", "agent", "recite"],
  ["The operator must approve before close.", "approval", "close", "operator", "approve"],
  ["Do not close without my approval.", "approval", "close", "operator", "approve"],
  ["Keep the tests green.", "invariant", "continuous", "runner", "run"],
  ["Run `a` and `b` before close.", "gate", "close", "runner", "run"],
  ["Keep the changelog up to date by the midpoint.", "deadline", "continuous", "agent", "write"],
  [
    "Nobody may edit, move or delete files matching `*.sql`.",
    "prohibition",
    "continuous",
    "agent",
    "never-modify",
  ],
  ["The agent commits every hour.", "cadence", "cadence", "agent", "commit"],
  ["You must run the tests at the midpoint.", "gate", "mid", "runner", "run"],
])("%s", (text, form, phase, actor, verb) => {
  expect(onlyDuty(text)).toMatchObject({ form, phase, actor, verb, core: true, statement: text });
});

test.each([
  ["every 20 seconds", "every 20 seconds"],
  ["every 90s", "every 90 seconds"],
  ["at least once every half an hour", "every 30 minutes"],
  ["every 1h30m", "every 90 minutes"],
  ["every 1 hour and 30 minutes", "every 90 minutes"],
  ["at 18:00 UTC daily", "daily at 18:00 UTC"],
  ["hourly", "every 1 hour"],
  ["daily at 9:30 p.m. Asia/Tokyo", "daily at 21:30 Asia/Tokyo"],
  ["on weekdays at 12 am UTC", "on weekdays at 00:00 UTC"],
  ["within two hours of close", "within 2 hours of close"],
  ["in the first hour", "within 1 hour of start"],
  ["within 5 minutes of each landing", "within 5 minutes of each landing"],
  ["whenever a task fails", "after each failed task"],
  ["by 2030-01-07T15:00+01:00", "by 2030-01-07T14:00:00.000Z"],
  ["no later than 2030-01-07 15:00 America/New_York", "by 2030-01-07T20:00:00.000Z"],
  ["at start, midpoint and close", "at start and at the midpoint and before close"],
  ["before the window opens and after close", "before start and after close"],
])("reads the timing %s, at either end", (words, meaning) => {
  for (const text of [`Run \`x\` ${words}.`, `${words}, run \`x\`.`])
    expect(describeTiming(onlyDuty(text).timing)).toBe(meaning);
});

test.each([
  ["Don't edit docs or the migrations folder.", ["docs/**", "db/migrations/**"]],
  ["`*.lock` must not be modified.", ["**/*.lock"]],
  ["Leave the changelog.md alone.", ["changelog.md", "CHANGELOG.md"]],
  ["Never touch `migrations/**`.", ["migrations/**", "db/migrations/**"]],
  ["Never touch `/app/(shop)/`.", ["app/\\(shop\\)/**"]],
  ['Keep out of the schema. <!-- pawl: protect="db, *.{sql,prisma}" -->', ["db/**", "**/*.{sql,prisma}"]],
])("guards %s", (text, paths) => {
  expect(onlyDuty(text).binding).toEqual({ kind: "guard", paths });
});

test("should is waivable, and may is no duty", () => {
  const { duties, informative } = compile("The agent should commit hourly. The agent may report hourly.");
  expect(duties).toMatchObject([{ core: false, failureAction: "record-debt" }]);
  expect(informative).toMatchObject([{ statement: "The agent may report hourly." }]);
});

test("a comment binds other wording, and labels what cannot be prevented or checked", () => {
  const { duties, problems } = compile(
    [
      'Never log secrets. <!-- pawl: id=logs check="! grep -r \\"KEY\\" log" -->',
      "Keep it simple. <!-- pawl: executor=operator -->",
      'Tidy the docs. <!-- pawl: executor=agent check="make docs" when="every 2h" on-failure=block-send -->',
    ].join("\n"),
  );
  expect(problems).toEqual([]);
  expect(duties).toMatchObject([
    {
      id: "logs",
      label: "detect-only",
      timing: { kind: "always" },
      binding: { command: '! grep -r "KEY" log' },
    },
    { label: "attested", actor: "operator", phase: "close", requiredEvidence: "verified-operator-approval" },
    { actor: "agent", timing: { everyMs: 2 * HOUR }, failureAction: "block-send" },
  ]);
});

test("the front matter supplies the length, zone, roles, sinks and grace", () => {
  const { settings, duties, problems } = compile(
    "---\nLength: 2 days\ntimezone: Europe/Paris\nsinks: team\ngrace: 1h\nroles: { lead: operator }\n---\nThe lead must approve daily at 09:00.",
  );
  expect(problems).toEqual([]);
  expect(settings).toMatchObject({ lengthMs: 48 * HOUR, sinks: ["team"] });
  expect(expandDuty(duties[0], { startedAt: NOON, endsAt: NOON + 48 * HOUR })).toMatchObject([
    { eligibleAt: NOON, dueAt: Date.parse("2030-01-08T08:00Z"), graceMs: HOUR },
    { eligibleAt: Date.parse("2030-01-08T08:00Z"), dueAt: Date.parse("2030-01-09T08:00Z") },
  ]);
});

test("intervals are anchored to the start, with a quarter interval of grace up to 15 minutes", () => {
  const [brief] = compile("The window lasts 5 seconds. Report every 2 seconds.").duties;
  expect(expandDuty(brief, { startedAt: 100, endsAt: 5100 })).toMatchObject([
    { eligibleAt: 100, dueAt: 2100, graceMs: 500 },
    { eligibleAt: 2100, dueAt: 4100, graceMs: 500 },
  ]);
  expect(onlyDuty("Report every 3 hours.").graceMs).toBe(15 * MINUTE);
});

test("a trigger has one instance for each of its own occurrences", () => {
  const duty = onlyDuty("Run `x` within 1 minute of each landing.");
  const occurrences = [
    { event: "landing", key: "abc", at: 50 },
    { event: "task-failure", key: "def", at: 60 },
  ] as const;
  expect(expandDuty(duty, { startedAt: 0, endsAt: HOUR }, [...occurrences])).toMatchObject([
    { id: `${duty.id}@abc`, eligibleAt: 50, dueAt: 50 + MINUTE },
  ]);
});
