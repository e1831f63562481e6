import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "vitest";
import { test } from "../support/project.ts";

const FIXTURES = new URL("fixtures/", import.meta.url);
const read = (name: string) => readFileSync(new URL(name, FIXTURES));
const versions = readdirSync(FIXTURES).flatMap((name) => name.match(/^(.+)\.db\.gz$/)?.[1] ?? []);

test.concurrent.for(versions)("a journal of version %s opens whole", async (version, { project }) => {
  project.init();
  mkdirSync(join(project.root, ".git/pawl"));
  writeFileSync(join(project.root, ".git/pawl/journal.db"), gunzipSync(read(`${version}.db.gz`)));
  const { root, chain, answers } = JSON.parse(read(`${version}.json`).toString());

  expect(await project.json("journal", "verify")).toMatchObject(chain);
  for (const { args, answer } of answers) {
    const { stdout } = await project.pawl(...args, "--json");
    expect(JSON.parse(stdout.replaceAll(project.root, root), keepFacts)).toMatchObject(
      JSON.parse(JSON.stringify(answer), keepFacts),
    );
  }
});

/** Wording may change, and these depend on the clock or on where the repository lies. */
function keepFacts(key: string, value: unknown) {
  return ["line", "next", "durationMs", "queues", "charter"].includes(key) ? undefined : value;
}
