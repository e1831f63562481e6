import { afterEach, expect, vi } from "vitest";
import { chooseLanding } from "../../src/app/pulls/choose-landing.ts";
import { listWithheld } from "../../src/app/runs/withheld-variables.ts";
import { parseConfig } from "../../src/config/parse-config.ts";
import { placesOf } from "../../src/config/places.ts";
import { locateRepository } from "../../src/git/locate-repository.ts";
import { openRepository } from "../../src/git/repository.ts";
import { invoke } from "../../src/operations/operation.ts";
import { prWatch } from "../../src/operations/pulls.ts";
import * as changes from "../../src/operations/tracker/change-items.ts";
import { pollPulls } from "../../src/pulls/poll-pulls.ts";
import { pullSettingsOf } from "../../src/pulls/pull-settings.ts";
import { readPull, recordPull } from "../../src/pulls/pull-store.ts";
import { drawUpRevision } from "../../src/pulls/revisions.ts";
import { connectGitHub } from "../../src/trackers/github/github-client.ts";
import { GITHUB_TOKEN } from "../support/mock-github/index.ts";
import { test } from "../support/project.ts";
import { rigTracker } from "../trackers/rig.ts";

afterEach(() => vi.unstubAllEnvs());

test("--hold pushes nothing, and Pawl's copy of the base is no ordinary target", async ({ project }) => {
  const repository = await openRepository(locateRepository(project.init().root));
  expect(await chooseLanding(repository, { land: "pr" }, { hold: true })).toEqual({
    target: "main",
    warnings: [],
  });
  await expect(chooseLanding(repository, {}, { hold: true, land: "pr" })).rejects.toThrow("contradict");
  await expect(chooseLanding(repository, { onto: "pawl-base/main" }, {})).rejects.toThrow(
    "only as a pull request",
  );
  expect(parseConfig("land: ＰＲ", "c").land).toBe("pr");
  expect(() => parseConfig("land: true", "c")).toThrow("it can only be pr");
});

test("the token is withheld only while Pawl uses it, and not from the agent that signs in with it", () => {
  vi.stubEnv("PAWL_GITHUB_TOKEN", undefined);
  vi.stubEnv("GITHUB_TOKEN", undefined);
  vi.stubEnv("GH_TOKEN", "a");
  for (const config of [{}, { github: { repository: "a/b" } }, { tracker: "built-in" }, { land: true }])
    expect(listWithheld(config, [])).toEqual([]);
  expect(listWithheld({ tracker: "github" }, [])).toEqual(["GH_TOKEN"]);
  expect(listWithheld({ land: "pr" }, [{ name: "copilot" }])).toEqual([]);
  vi.stubEnv("PAWL_GITHUB_TOKEN", "b");
  expect(listWithheld({ land: "pr" }, [])).toEqual(["PAWL_GITHUB_TOKEN"]);
});

test("a revision keeps the tasks' checks and their need for approval", () => {
  const checks = [{ command: "make" }];
  const specs = [true, false].map((needsApproval) => ({ id: "1", contract: { checks, needsApproval } }));
  expect(drawUpRevision({ rounds: 0 }, specs, ["ci"], "").contract).toMatchObject({
    checks,
    needsApproval: true,
  });
});

test("only the operator changes an item, and puts it in one lane", async ({ project }) => {
  const { root } = project.init();
  vi.stubEnv("PAWL_HOME", project.env.PAWL_HOME);
  expect(new Set(Object.values(changes).map(({ authority }) => authority))).toEqual(new Set(["operator"]));
  const add = { title: "A", ready: true, label: ["Status:Done"] };
  await expect(invoke(changes.trackerAdd, add, root, {})).rejects.toThrow("in one lane");
  const label = { id: 1, add: ["status:ready", "status:done"] };
  await expect(invoke(changes.trackerLabel, label, root, {})).rejects.toThrow("in one lane");
  await expect(invoke(prWatch, {}, root, {})).rejects.toThrow("No run has a pull request");
});

test("seven watchers make one poll, which records only news", async () => {
  const { github, journal, clock, root } = await rigTracker("github");
  const pull = { html_url: "", state: "open", merged_at: null, head: { sha: "abc" } };
  github.pulls.get = (number) => ({ ...pull, number: Number(number) });
  github.pulls.ci = () => ({ a: "success", b: "cancelled", "status/c": "pending", "status/d": "failure" });
  github.pageSize = 1;
  for (const number of [1, 2]) {
    const events = [
      { type: "pull.ordered", order: {}, dropped: [] },
      { type: "pull.described", commit: "abc", number },
      { type: "pull.stood", standing: { state: "checking" } },
    ];
    for (const event of events) recordPull(journal, `run-${number}`, event, clock.at);
  }
  const site = { journal, root, places: placesOf(root), settings: pullSettingsOf({}), now: () => clock.at };
  const client = await connectGitHub({
    ...site,
    config: { github: github.config },
    environment: { GITHUB_TOKEN },
  });
  const pollAll = () => Promise.all(Array.from({ length: 7 }, () => pollPulls({ ...site, client })));

  await pollAll();
  expect(github.count(/^GET \/pulls/)).toBe(2);
  const states = readPull(journal, "run-1")?.sighting?.checks.map(({ state }) => state);
  expect(states).toEqual(["passed", "unrun", "pending", "failed"]);

  const before = [journal.head(), github.remaining];
  clock.at += site.settings.pollEvery;
  await pollAll();
  expect(github.count(/^GET \/pulls/)).toBe(4);
  expect([journal.head(), github.remaining]).toEqual(before);
});
