import { expect, test } from "vitest";
import { listKeys } from "../../scripts/references/list-keys.ts";
import { shapeConfig } from "../../scripts/references/shape-config.ts";
import { localSettingsOf, NO_CREW } from "../../src/app/runs/settings.ts";
import { listCommands } from "../../src/cli/list-commands.ts";
import { createProgram } from "../../src/cli/program.ts";
import { type Config, configSchema } from "../../src/config/config-schema.ts";
import { PROGRESS_EVERY_MS } from "../../src/outbox/queue-notices.ts";
import { Router } from "../../src/outbox/router.ts";
import { pullSettingsOf } from "../../src/pulls/pull-settings.ts";
import { findRefusals } from "../../src/queues/revisions/revision-guard.ts";
import { chooseLink } from "../../src/remote/choose-link.ts";
import { locateGitHub, remoteOf } from "../../src/trackers/github/locate-github.ts";
import { settleAuthority } from "../../src/windows/authority-settings.ts";

const KEYS = listKeys(shapeConfig()).map(({ path, shapes: [notes] }) => ({ path, ...notes }));
const BARE = { sinks: { NAME: { type: "command", command: "cat" } }, queues: { NAME: {} } };

/** A config that spells out every default that the reference gives. */
function spellOutDefaults() {
  const config = structuredClone(BARE);
  for (const { path, default: value } of KEYS.filter((key) => key.default !== undefined)) {
    let map = config;
    for (const name of path.slice(0, -1)) map = map[name] ??= {};
    map[path.at(-1)] = value;
  }
  return config;
}

async function apply(config: Config) {
  const git = { attempt: async () => ({ exitCode: 0, stdout: "host:shop.git" }) };
  const router = new Router({ sinks: config.sinks, environment: {}, folder: "." });
  const failures = (length: number) => Array.from({ length }, () => ({ signature: "same" }));
  return {
    local: localSettingsOf({ config, crew: NO_CREW }),
    pulls: pullSettingsOf(config),
    windows: settleAuthority(config.windows),
    link: await chooseLink(git, "host", config.temporal),
    github: await locateGitHub({ ...config.github, repository: "a/b" }, ".", { GH_TOKEN: "token" }),
    remote: remoteOf(config.github),
    sinkTimeout: router.find({ channel: "NAME" }).timeoutMs,
    progressEvery: config.progressEvery ?? PROGRESS_EVERY_MS,
    refusals: findRefusals(failures(9), {}, config.queues.NAME.revisions),
  };
}

test("the limits and addresses that the reference gives as defaults are those that the code applies", async () => {
  expect(await apply(configSchema.parse(spellOutDefaults()))).toEqual(await apply(configSchema.parse(BARE)));
});

test("every key has a description, and the flags that it names exist", () => {
  const flags = listCommands(createProgram()).flatMap(({ options }) => options.map(({ long }) => long));

  expect(KEYS.filter(({ description }) => !description)).toEqual([]);
  expect(KEYS.flatMap((key) => key.flags ?? []).filter((flag) => !flags.includes(flag))).toEqual([]);
});
