import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseConfig } from "../../src/config/parse-config.ts";
import { splitMarker, withMarker } from "../../src/trackers/github/issue-shapes.ts";
import { locateGitHub } from "../../src/trackers/github/locate-github.ts";
import { GITHUB_TOKEN, MockGitHub } from "../support/mock-github/index.ts";
import { rigTracker } from "./rig.ts";

const DRAFT = { title: "A title", body: "A body", marker: "cause:1" };
const MARKED = { body: withMarker("", "cause:1"), labels: ["pawl"] };
const MINUTE = 60_000;

test("a pull request is no item", async () => {
  const { tracker, github } = await rigTracker("github");
  github.issues.open("maintainer", { pull_request: {} });
  expect(await tracker.list()).toEqual([]);
  expect(await tracker.get("1")).toBeUndefined();
});

test("only those with write access are trusted, and only their markers count", async () => {
  const { tracker, github, open } = await rigTracker("github");
  for (const login of ["stranger", "reader", "app[bot]", "writer"]) github.issues.open(login, MARKED);
  expect((await tracker.list()).map(({ author }) => author.trusted)).toEqual([false, false, false, true]);
  expect(await tracker.findByMarker("cause:1")).toMatchObject([{ id: "4" }]);
  github.issues.setState("writer", 3, "closed");
  const trusting = await open({
    config: { tracker: "github", github: { ...github.config, trust: ["App[bot]"] } },
  });
  expect(await trusting.findByMarker("cause:1")).toMatchObject([{ id: "4" }, { id: "3" }]);

  github.issues.comment("stranger", 4, withMarker("approve", "m"));
  await tracker.comment("4", "Ours", "m");
  expect(await tracker.comments("4")).toMatchObject([
    { marker: undefined, author: { trusted: false } },
    { marker: "m" },
  ]);
});

test("a token whose own markers would not count is reported, and files only once", async () => {
  const { tracker, github } = await rigTracker("github");
  github.viewer = "reader";
  for (const _ of [1, 2])
    await expect(tracker.file(DRAFT)).rejects.toThrow("reader, who has no write access");
  expect(github.issues.rows).toHaveLength(1);
});

test("a duplicate counts as not planned", async () => {
  const { tracker, github } = await rigTracker("github");
  await tracker.file(DRAFT);
  github.issues.setState("writer", 1, "closed", "duplicate");
  expect((await tracker.get("1"))?.closedAs).toBe("not-planned");
});

test("of two machines that file in the same moment, the later closes its issue, which declines nothing", async () => {
  const { tracker, github } = await rigTracker("github");
  github.befall(/^POST/, () => github.issues.open("writer", MARKED));
  expect(await tracker.file(DRAFT)).toMatchObject({ item: { id: "1" }, isNew: false });
  expect(github.issues.get(2)).toMatchObject({
    state: "closed",
    body: expect.stringContaining("Duplicate of #1.\n\nA body"),
  });
  await tracker.close("1", "completed");
  expect(await tracker.findByMarker("cause:1")).toMatchObject([{ closedAs: "completed" }]);
  expect(await tracker.list({ state: "all", markerPrefix: "cause:" })).toHaveLength(1);
});

test("an issue that a person reopens makes no duplicate of a later one", async () => {
  const { tracker, clock } = await rigTracker("github");
  await tracker.file(DRAFT);
  await tracker.close("1", "completed");
  clock.at += 11 * MINUTE;
  await tracker.file(DRAFT);
  await tracker.reopen("1");
  expect(await tracker.findByMarker("cause:1")).toMatchObject([{ state: "open" }, { state: "open" }]);
});

test("a filing stands although the look for duplicates fails", async () => {
  const { tracker, github } = await rigTracker("github");
  github.befall(/^POST/, () => github.befall(/^GET \/issues$/, [403, { message: "No" }]));
  expect(await tracker.file(DRAFT)).toMatchObject({ item: { id: "1" }, isNew: true });
});

test("what was just written is found although the lists lag, or its label is gone", async () => {
  const { tracker, github, open } = await rigTracker("github");
  github.issues.lagMs = MINUTE;
  for (const each of [tracker, await open()]) {
    await each.file(DRAFT);
    await each.comment("1", "Once", "m");
  }
  github.issues.lagMs = 0;
  github.issues.unlabel("writer", 1, "pawl");
  expect(await tracker.findByMarker("cause:1")).toHaveLength(1);
  expect(github.count(/^POST/)).toBe(2);
  expect(github.count(/search/)).toBe(0);
});

test("a write whose answer is lost is not made twice", async () => {
  const { tracker, github } = await rigTracker("github");
  github.befall(/^POST/, "lose", "lose");
  expect(await tracker.file(DRAFT)).toMatchObject({ item: { id: "1" }, isNew: true });
  await tracker.comment("1", "Once", "m");
  expect(github.issues.rows).toHaveLength(1);
  expect(await tracker.comments("1")).toHaveLength(1);
});

test.each(["lose", "drop"] as const)(
  "after a %s, with lagging lists, it waits until it knows",
  async (mishap) => {
    const { tracker, github, open, clock } = await rigTracker("github");
    github.issues.lagMs = MINUTE;
    github.befall(/^POST/, mishap);
    for (const each of [tracker, await open()])
      await expect(each.file(DRAFT)).rejects.toMatchObject({ fault: "unreachable" });
    clock.at += 3 * MINUTE;
    expect((await tracker.file(DRAFT)).isNew).toBe(mishap === "drop");
    expect(github.issues.rows).toHaveLength(1);
  },
);

test("a write that was refused can be made again at once", async () => {
  const { tracker, github } = await rigTracker("github");
  github.befall(/^POST/, [403, { message: "Resource not accessible by personal access token" }]);
  await expect(tracker.file(DRAFT)).rejects.toMatchObject({ fault: "access" });
  expect((await tracker.file(DRAFT)).isNew).toBe(true);
});

test("an unchanged answer costs nothing, in any process", async () => {
  const { tracker, github, open } = await rigTracker("github");
  github.pageSize = 1;
  for (const _ of [1, 2]) github.issues.open("writer");
  const items = await tracker.list();
  const { remaining } = github;
  expect(await (await open()).list()).toEqual(items);
  expect(github.remaining).toBe(remaining);
  github.issues.open("writer");
  expect(await tracker.list()).toHaveLength(3);
});

test.each([
  [403, { "retry-after": "7" }, 7000],
  [429, {}, MINUTE],
])("a secondary limit (%i) is waited out", async (status, headers, waitMs) => {
  const { tracker, github, clock } = await rigTracker("github");
  const start = clock.at;
  github.befall(/^POST/, [status, { message: "You have exceeded a secondary rate limit." }, headers]);
  await tracker.file(DRAFT);
  expect(clock.at - start).toBe(waitMs);
  expect(github.issues.rows).toHaveLength(1);
});

test("by default writes are spaced out, and a limit is still waited out once", async () => {
  const { github, open, clock } = await rigTracker("github");
  const tracker = await open({
    config: { tracker: "github", github: { ...github.config, pace: undefined } },
  });
  github.issues.open("writer");
  github.befall(/^POST/, [
    403,
    { message: "You have exceeded a secondary rate limit." },
    { "retry-after": "7" },
  ]);
  const [realStart, fakeStart] = [performance.now(), clock.at];
  await tracker.relabel("1", { add: ["a"] });
  // Octokit keeps the real time. A lower bound holds on any machine.
  expect(performance.now() - realStart).toBeGreaterThan(900);
  expect([clock.at - fakeStart, github.count(/^POST/)]).toEqual([7000, 2]);
});

test("while the primary limit holds, no process asks again", async () => {
  const { tracker, github, open, clock } = await rigTracker("github");
  Object.assign(github, { remaining: 0, resetAt: clock.at + 30 * MINUTE });
  const retryAt = github.resetAt + 1000;
  for (const each of [tracker, await open()])
    await expect(each.list()).rejects.toMatchObject({ fault: "rate-limit", retryAt });
  expect(github.requests).toHaveLength(1);
  clock.at = retryAt;
  expect(await tracker.list()).toEqual([]);
});

test("a broken tracker is never taken for an empty one", async () => {
  const { tracker, github, open } = await rigTracker("github");
  github.befall(/issues/, [502, "Bad gateway"], "drop");
  expect(await tracker.list()).toEqual([]);
  github.befall(/issues/, "drop", "drop", "drop");
  await expect(tracker.list()).rejects.toMatchObject({ fault: "unreachable" });
  github.befall(/issues/, [200, [{ number: "one" }]]);
  await expect(tracker.list()).rejects.toMatchObject({ fault: "malformed" });
  github.befall(/issues/, [409, { message: "Conflict" }]);
  await expect(tracker.list()).rejects.toMatchObject({ fault: "unreachable" });
  const hidden = await open({
    config: { tracker: "github", github: { ...github.config, repository: "a/b" } },
  });
  await expect(hidden.get("1")).rejects.toMatchObject({ fault: "access" });
  github.token = "another";
  await expect(tracker.list()).rejects.toMatchObject({ fault: "credentials" });
  await expect(open({ environment: {} })).rejects.toThrow("PAWL_GITHUB_TOKEN is not set");
});

test("the token goes into no issue, and to no other server", async () => {
  const { tracker, github } = await rigTracker("github");
  await tracker.file({ ...DRAFT, body: `It printed ${GITHUB_TOKEN}` });
  expect(github.issues.get(1).body).toContain("It printed [masked PAWL_GITHUB_TOKEN]");

  const other = await new MockGitHub().start();
  github.befall(/issues/, [200, [], { link: `<${other.url}/next>; rel="next"` }]);
  await expect(tracker.list().finally(() => other.stop())).rejects.toThrow("it pointed to");
  expect(other.requests).toEqual([]);
  expect(() => parseConfig("github: { url: http://github.invalid }", "c")).toThrow("unencrypted");
});

test("the repository is read from the remote, if that is on GitHub", async () => {
  const { root } = await rigTracker("github");
  execFileSync("git", ["init", "--quiet", "--template=", root]);
  const locate = (url: string) => {
    execFileSync("git", ["-C", root, "config", "remote.origin.url", url]);
    return locateGitHub({}, root, { GH_TOKEN: "t" });
  };
  for (const url of [
    "git@github.com:a/b.c.git",
    "https://u:p@github.com/a/b.c/",
    "ssh://git@ssh.github.com:443/a/b.c",
  ])
    expect(await locate(url)).toMatchObject({ repository: "a/b.c", tokenEnv: "GH_TOKEN" });
  await expect(locate("git@other.invalid:a/b.git")).rejects.toThrow("names no repository on GitHub");
});

test("no body can pass for a marker, or change one", () => {
  const body = fc
    .array(fc.constantFrom("<!-- pawl-marker a -->", "\n", " ", "x"))
    .map((parts) => parts.join(""));
  const keepsMarker = fc.property(body, fc.constantFrom("b", undefined), (text, marker) => {
    expect(splitMarker(withMarker(text, marker), true).marker).toBe(marker);
  });
  fc.assert(keepsMarker, { seed: 1 });
});
