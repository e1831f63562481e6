import { expect, test } from "vitest";
import { placesOf } from "../../src/config/places.ts";
import { pollPulls } from "../../src/pulls/poll-pulls.ts";
import { pullSettingsOf } from "../../src/pulls/pull-settings.ts";
import { readPull, recordPull } from "../../src/pulls/pull-store.ts";
import { connectGitHub } from "../../src/trackers/github/github-client.ts";
import { GITHUB_TOKEN } from "../support/mock-github/index.ts";
import { rigTracker } from "../trackers/rig.ts";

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
