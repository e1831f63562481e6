import { afterEach, expect, vi } from "vitest";
import { chooseLanding } from "../../src/app/pulls/choose-landing.ts";
import { listWithheld } from "../../src/app/withheld-variables.ts";
import { parseConfig } from "../../src/config/parse-config.ts";
import { locateRepository } from "../../src/git/locate-repository.ts";
import { openRepository } from "../../src/git/repository.ts";
import { drawUpRevision } from "../../src/pulls/revisions.ts";
import { test } from "../support/project.ts";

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
  expect(listWithheld({}, [])).toEqual([]);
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
