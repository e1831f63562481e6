import { compileCharter } from "../../../src/windows/charter/compile-charter.ts";
import type { Context } from "../../../src/windows/charter/context.ts";
import { readFrontMatter } from "../../../src/windows/charter/front-matter.ts";
import { SourceText } from "../../../src/windows/charter/source-text.ts";

/** A Monday. */
export const NOON = Date.parse("2030-01-07T12:00:00Z");

export const STORY =
  "For the next 12 hours run this plan. Report every 3 hours. Never touch migrations. Run the smoke test after each landing. I approve before close.";

const REPOSITORY: Context = {
  root: "/repo",
  file: "/repo/charter.md",
  tenets: [],
  roles: {},
  paths: ["CHANGELOG.md", "app/(shop)/", "db/", "db/migrations/", "db/migrations/1.sql", "docs/", "plan.md"],
  scripts: [{ name: "test:smoke", command: "npm run test:smoke" }],
  checks: ["npm test"],
  sinks: ["team"],
};

/** Compiles text as the charter of a small repository, with no disk. */
export function compile(text: string, context: Partial<Context> = {}) {
  const source = new SourceText(REPOSITORY.file, "charter", text, REPOSITORY.root);
  const frontMatter = readFrontMatter(source);
  const { timezone, roles = {} } = frontMatter.settings;
  const { charter, problems, prose } = compileCharter({
    charter: source,
    frontMatter,
    tenets: [],
    context: { ...REPOSITORY, timezone, roles, ...context },
    startsAt: NOON,
  });
  return { ...charter, charter, problems, prose };
}

export function cut(text: string, { start, end }: { start: number; end: number }) {
  return Buffer.from(text).toString("utf8", start, end);
}

export function paste(text: string, { start, end }: { start: number; end: number }, fix: string) {
  const bytes = Buffer.from(text);
  return bytes.toString("utf8", 0, start) + fix + bytes.toString("utf8", end);
}
