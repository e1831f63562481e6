import { afterEach, expect, vi } from "vitest";
import { createCommit } from "../../src/git/commits.ts";
import { locateRepository } from "../../src/git/locate-repository.ts";
import { openRepository } from "../../src/git/repository.ts";
import { test } from "../support/project.ts";

afterEach(() => vi.unstubAllEnvs());

test.for(["UTC", "Asia/Kolkata", "Pacific/Marquesas"])(
  "writes the very commit that git would, in %s",
  async (zone, { project }) => {
    vi.stubEnv("TZ", zone);
    for (const name of Object.keys(process.env)) if (name.startsWith("GIT_")) vi.stubEnv(name, undefined);
    project.init();
    project.git("config", "author.name", "Autör");
    const repository = await openRepository(locateRepository(project.root));
    const [parent, message] = [project.head(), "Fix the café's $HOME\r\n\nPawl-Task: 1"];

    const commit = await createCommit(repository, { tree: "HEAD^{tree}", parent, message });
    const moment = new Date(1000 * Number(project.git("log", "-1", "--format=%ct", commit)));
    const date = moment.toLocaleString("sv", { timeZone: zone });
    Object.assign(project.env, { TZ: zone, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
    expect(commit).toBe(project.git("commit-tree", "-p", parent, "-m", message, "HEAD^{tree}"));
  },
);

test("refuses a tree that does not exist, and a parent that is no id", async ({ project }) => {
  const repository = await openRepository(locateRepository(project.init().root));
  const parts = { tree: "HEAD", message: "Work" };
  await expect(createCommit(repository, { ...parts, tree: "1".repeat(40) })).rejects.toThrow("no object");
  await expect(createCommit(repository, { ...parts, parent: "HEAD" })).rejects.toThrow("hash-object failed");
});
