import { expect, test } from "vitest";
import { MINUTE } from "../../src/core/duration.ts";
import { listEpisodes } from "../../src/windows/remediation/episode-store.ts";
import { openEpisode } from "../../src/windows/remediation/open-episode.ts";
import { findEpisode, type Remedial, resolveEpisode } from "../../src/windows/remediation/resolve-episode.ts";
import { serviceOf } from "../outbox/rig.ts";
import type { ServiceType } from "../support/mock-services.ts";
import { authorityOf } from "./authority-rig.ts";

const WORDS = "Two of three tasks have landed.";
const REMEDY = `Repost for report@1: ${WORDS}`;

async function setUp(type: ServiceType) {
  const service = await serviceOf(type);
  const site = authorityOf({ chat: { ...service.sink, ...(type !== "webhook" && { target: "7" }) } });
  const open = (window = "w") => {
    const cause = { window, obligation: "report@1", statement: "Report.", reason: "It was missed." };
    return openEpisode(
      site.journal,
      { ...cause, remedy: "repost", destinations: [{ channel: "chat" }] },
      site.now(),
    );
  };
  open();
  const resolve = (remedial: Remedial, window = "w") =>
    resolveEpisode(site, findEpisode(site.journal, window, "report"), remedial);
  return {
    service,
    site,
    open,
    resolve,
    post: (text: string, afterMs = 1) => service.post("7", text, site.now() + afterMs),
  };
}

test.for([
  ["telegram", "content-bound-store-row"],
  ["slack", "live-requeried-message"],
  ["ntfy", "live-requeried-message"],
] as const)("a remedy that Pawl posts on %s resolves the episode, once", async ([type, evidence]) => {
  const { service, site, open, resolve } = await setUp(type);

  expect((await resolve({ text: WORDS })).resolution?.class).toBe(evidence);
  await expect(resolve({ text: "Quite other words." })).rejects.toThrow("was resolved at");
  open();

  expect(service.texts()).toEqual([REMEDY]);
  expect(listEpisodes(site.journal, "w")).toMatchObject([{ resolution: { class: evidence } }]);
});

test("of two callers at once, one resolves it", async () => {
  const { resolve, post } = await setUp("slack");

  const results = await Promise.allSettled([
    resolve({ messageId: post(REMEDY) }),
    resolve({ messageId: post(REMEDY, 2) }),
  ]);

  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
});

test("a message must be there, be new, be in the duty's channel and match the duty", async () => {
  const { service, site, open, resolve, post } = await setUp("slack");
  const refusals: [Remedial, string][] = [
    [{ messageId: "1.5" }, "no longer has"],
    [{ messageId: post(REMEDY, -MINUTE) }, "older than the episode"],
    [{ messageId: post(`Repost for report@2: ${WORDS}`, 2) }, "does not start with"],
    [{ messageId: post(`Debt for report@1: ${WORDS}`, 3) }, "does not start with"],
    [{ messageId: post("Repost for report@1: ok", 4) }, "says nothing"],
    [{ text: "ok" }, "says nothing"],
    [{ messageId: service.post("8", REMEDY, site.now() + 5) }, "no longer has"],
    [{ text: WORDS, channel: "chat:8" }, "not a channel of"],
  ];
  for (const [remedial, why] of refusals) await expect(resolve(remedial)).rejects.toThrow(why);
  expect(() => findEpisode(site.journal, "w", "other")).toThrow("no remediation episode");

  const messageId = post(REMEDY.toUpperCase(), 6);
  expect((await resolve({ messageId })).resolution).toBeDefined();
  open("second");
  await expect(resolve({ messageId }, "second")).rejects.toThrow("resolved another episode");
});

test("the outbox's receipt alone resolves nothing, and trying again posts nothing twice", async () => {
  const { service, resolve } = await setUp("webhook");

  await expect(resolve({ text: WORDS })).rejects.toThrow("cannot confirm");
  await expect(resolve({ text: WORDS })).rejects.toThrow("cannot confirm");

  expect(service.texts()).toHaveLength(1);
});

test("a Telegram message that Pawl did not send resolves nothing", async () => {
  const { resolve, post } = await setUp("telegram");

  await expect(resolve({ messageId: post(REMEDY) })).rejects.toThrow("no bot fetch");
});
