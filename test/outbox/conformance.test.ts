import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Mishap, MOCK_TOKEN, type ServiceType } from "../support/mock-services.ts";
import { until } from "../support/project.ts";
import { rigOf, SECRET, serviceOf } from "./rig.ts";

const MARKUP = [
  "<!channel> <@U1> @here <https://example.invalid|link> &amp; *bold* _x_ <b>b</b> [a](b) /start 完成",
  "X-Actions: view\r\n$(touch made) `touch made`; touch made ' \" \\",
].join("\n");

const ORIGINS = {
  slack: { target: "C1", messageId: "1700000000.2", replyTo: "1700000000.1", thread: "1700000000.1" },
  telegram: { target: "77", messageId: "12", replyTo: "11", thread: "12" },
  ntfy: { target: "builds", messageId: "m", thread: undefined },
  webhook: { target: "room", messageId: "2", replyTo: "1", thread: "1" },
  command: { target: "room", messageId: "2", replyTo: "1", thread: "1" },
};

const SCRIPT = `mishap=$(cat mishap); : > mishap
case $mishap in outage) exit 1;; refuse) exit 127;; esac
cat >> taken; printf %s "$PAWL_NOTICE_TEXT" > variable
if [ "$mishap" = swallow ]; then exec sleep 600; fi`;

async function setUp(type: ServiceType | "command") {
  const { thread, ...origin } = ORIGINS[type];
  const to = { channel: "sink", ...origin };
  if (type !== "command") {
    const service = await serviceOf(type);
    const meet = (mishap: Mishap) => service.mishaps.push(mishap);
    return {
      rig: rigOf({ sink: service.sink }),
      to,
      thread,
      meet,
      received: () => service.received,
      service,
    };
  }
  const rig = rigOf({ sink: { type, command: SCRIPT } });
  const meet = (mishap: Mishap) => writeFileSync(join(rig.folder, "mishap"), mishap);
  for (const name of ["mishap", "taken"]) writeFileSync(join(rig.folder, name), "");
  const received = () =>
    readFileSync(join(rig.folder, "taken"), "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .map((body) => ({
        target: body.to.target,
        thread: body.to.replyTo,
        text: body.text,
        isInterpreted: false,
        body,
      }));
  return { rig, to, thread, meet, received };
}

describe.each(["command", "webhook", "slack", "telegram", "ntfy"] as const)("the %s sink", (type) => {
  const isChat = type !== "command" && type !== "webhook";

  test("answers in the conversation, with text as text and secrets masked", async () => {
    const { rig, to, thread, received } = await setUp(type);
    rig.queue(to, { text: `${MARKUP} ${SECRET} \u001b[31mred` });
    await rig.drain();
    await rig.drain(60_000);

    const text = `${MARKUP.replace("\r", "")} [masked API_KEY] red`;
    expect(received()).toMatchObject([{ target: to.target, text, isInterpreted: false }]);
    expect([received()[0].thread, rig.deliveries()[0].state]).toEqual([thread, "sent"]);
    expect(readdirSync(rig.folder)).not.toContain("made");
    if (type === "command") expect(readFileSync(join(rig.folder, "variable"), "utf8")).toBe(text);
    expect(JSON.stringify([...rig.journal.rows()])).not.toContain(MOCK_TOKEN);
  });

  test("gets a long text through, with its start and its end", async () => {
    const { rig, to, received } = await setUp(type);
    rig.queue(to, { text: `Start ${"<😀&完".repeat(20_000)} end` });
    await rig.drain();
    const [{ text }] = received();
    expect([text.slice(0, 5), text.slice(-3), text.includes("[…]")]).toEqual(["Start", "end", isChat]);
    expect(Buffer.from(text).toString()).toBe(text);
  });

  test("keeps the order through an outage, and goes on past a refusal", async () => {
    const { rig, to, meet, received } = await setUp(type);
    for (const text of ["one", "two", "three"]) rig.queue(to, { text });
    meet("outage");
    await rig.drain();
    await rig.drain(999);
    expect(rig.deliveries().map(({ tries }) => tries)).toEqual([1, 0, 0]);

    meet("refuse");
    for (let turn = 0; turn < 3; turn++) await rig.drain(1);
    expect(received().map(({ text }) => text)).toEqual(["two", "three"]);
    expect(rig.deliveries()[0]).toMatchObject({ state: "failed", tries: 2, reason: expect.any(String) });
  });

  test("sends again after a try with no answer, and says so", async () => {
    const { rig, to, meet, received } = await setUp(type);
    rig.queue(to, {});
    meet("swallow");
    const courier = rig.courier();
    const finished = courier.finish({ waitMs: 0 });
    await until(() => received().length === 1);
    courier.halt();
    await finished;
    await rig.drain(1000);

    const [first, second] = received();
    if (isChat) expect([first.text, second.text]).toEqual(["Done.", expect.stringContaining("Sent again")]);
    else expect(second.body).toEqual({ ...first.body, mayRepeat: true });
    if (type === "webhook") expect(second).toMatchObject({ headers: { "idempotency-key": first.body.id } });
  });

  test.skipIf(type === "command")("waits as long as it is told to, and follows no redirect", async () => {
    const { rig, to, meet, service } = await setUp(type);
    rig.queue(to, {});
    meet("throttle");
    meet("redirect");
    await rig.drain();
    await rig.drain(6999);
    expect(service?.paths).toHaveLength(1);
    await rig.drain(1);
    expect([service?.paths.length, rig.deliveries()[0].reason]).toEqual([2, expect.stringContaining("307")]);
  });
});

test.each([
  ["slack", "C1", 1, 1000],
  ["telegram", "77", 1, 1000],
  ["telegram", "-10077", 1, 3000],
  ["ntfy", "builds", 60, 5000],
] as const)("%s to %s takes %d at once, then one every %d ms", async (type, target, burst, everyMs) => {
  const service = await serviceOf(type);
  const rig = rigOf({ sink: { ...service.sink, target, every: undefined } });
  rig.journal.database.pragma("synchronous = OFF");
  for (let each = 0; each < burst + 2; each++) rig.queue({ channel: "sink" }, {});
  const counts: number[] = [];
  for (const afterMs of [0, everyMs - 1, 1]) {
    await rig.drain(afterMs);
    counts.push(service.received.length);
  }
  expect(counts).toEqual([burst, burst, burst + 1]);
});
