import { expect, test } from "vitest";
import { overrideConfig } from "../../src/app/options.ts";
import { configTemplate } from "../../src/config/config-template.ts";
import { parseConfig } from "../../src/config/parse-config.ts";

const parse = (text: string) => parseConfig(text, "config.yaml");

test("reads one value as a list, a name as an agent, and an empty key as absent", () => {
  expect(parse("checks: true\nfallback: codex\ntimeout: 2m\ncopy:\n")).toEqual({
    checks: ["true"],
    fallback: [{ name: "codex" }],
    timeout: 120_000,
  });
});

test.for([
  ["jobs: 2\nbudgets:\n  run: 5\n", /config\.yaml:2: budgets: There is no such key.*Did you mean budget/s],
  ["job: 2\ncheck: true\n", /config\.yaml:1: job:.*config\.yaml:2: check:/s],
  ["budget:\n  task: 1\n  run: -5\n", /config\.yaml:3: budget\.run:/],
  ["jobs: 2\ncopy: 5\n", /config\.yaml:2: copy/],
  ["checks:\n  - true\n  - [nested]\n", /config\.yaml:3: checks\.1:/],
  ["prices:\n  codex:\n    input: 1\n", /config\.yaml:2: prices\.codex\.output:/],
  ["jobs: 2\nsetup: echo a: b\n", /config\.yaml:2: .*Correct the YAML/s],
  ["- jobs\n", /config\.yaml:1: The file:/],
] as const)("names the line of what is wrong in %j", ([text, message]) => {
  expect(() => parse(text)).toThrow(message);
});

test("the template sets nothing as it stands, and is sound with every key turned on", () => {
  const template = configTemplate({ checks: ["echo a: b"], localFiles: [] });

  expect(parse(template)).toEqual({});
  expect(parse(template.replace(/^# (?=\w+: )/gm, ""))).toMatchObject({ checks: ["echo a: b"], jobs: 4 });
});

test("a flag replaces its key, but adds to the copy list and leaves the other budgets", () => {
  const config = parse(
    "agent: { name: claude, model: large }\nchecks: a\ncopy: .env\nbudget: { run: 5, day: 9 }",
  );

  expect(overrideConfig(config, { agent: "codex", check: ["b"], copy: ["key"], budget: 1 })).toEqual({
    agent: { name: "codex" },
    checks: ["b"],
    copy: [".env", "key"],
    budget: { run: 1, day: 9 },
  });
});
