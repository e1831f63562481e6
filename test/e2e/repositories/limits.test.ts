import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { planOf, test, WRITE } from "../../support/project.ts";

test("a copy list that matches too many files is refused", async ({ project }) => {
  project.init({ ".gitignore": "cache/\n", "plan.md": planOf(1) });
  project.write(Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`cache/${index}`, ""])));
  const { code, stderr } = await project.run(WRITE, "--copy", "cache");
  expect([code, stderr, project.lines("calls")]).toEqual([
    2,
    expect.stringContaining("the limit is 1000"),
    [],
  ]);
});

test("with every port range taken, the run stops and names the fix", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const ports = join(project.top, "pawl/ports");
  mkdirSync(ports, { recursive: true });
  for (let first = 11_000; first < 32_000; first += 20) symlinkSync(project.out, join(ports, `${first}`));
  const { code, run } = await project.run(WRITE);
  expect([code, run.summary, project.lines("calls")]).toEqual([1, expect.stringContaining("pawl gc"), []]);
});
