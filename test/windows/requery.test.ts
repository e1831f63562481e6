import { expect, test } from "vitest";
import { requeryReceived, requerySent } from "../../src/windows/remediation/requery-message.ts";
import { rigOf, serviceOf } from "../outbox/rig.ts";
import type { ServiceType } from "../support/mock-services.ts";

const LIVE = { is: "proved", class: "live-requeried-message", isConfirmed: true };
const STORED = { is: "proved", class: "content-bound-store-row" };

async function send(sink: object, text = "All <well> & good.", to = {}) {
  const rig = rigOf({ chat: sink });
  rig.queue({ channel: "chat", target: "7", ...to }, { text });
  const requery = () => requerySent(rig.journal, rig.router, rig.deliveries()[0].id);
  const unsent = await requery();
  await rig.drain();
  return { ...rig, unsent, requery };
}

async function sendTo(type: ServiceType, text?: string, to?: object) {
  const service = await serviceOf(type);
  return { service, ...(await send(service.sink, text, to)) };
}

test.for([
  ["slack", LIVE, "gone"],
  ["ntfy", LIVE, "proved"],
  ["telegram", { ...STORED, isConfirmed: true }, "gone"],
] as const)("%s proves what it can, and asking posts nothing", async ([type, proof, afterDeletion]) => {
  const { service, unsent, requery } = await sendTo(type);

  expect(unsent).toEqual({ is: "unknown", reason: "The notice is pending" });
  expect(await requery()).toMatchObject(proof);
  expect(service.texts()).toEqual(["All <well> & good."]);

  service.mishaps.push("outage", "throttle");
  expect([(await requery()).is, (await requery()).is]).toEqual(["unknown", "unknown"]);

  // ntfy forgets every message in time, so there the outbox's row stands, unconfirmed.
  service.received[0].isDeleted = true;
  const after = await requery();
  expect(after.is).toBe(afterDeletion);
  expect(after).not.toMatchObject({ isConfirmed: true });
});

test("Telegram is only ever asked to clear a keyboard, and only on Pawl's own message", async () => {
  const { service, router, requery } = await sendTo("telegram");
  await requery();

  const received = await requeryReceived(router, {
    channel: "chat",
    target: "7",
    messageId: service.post("7", "Yes."),
  });

  expect(received).toMatchObject({ is: "unknown", reason: expect.stringContaining("no bot fetch") });
  expect(service.paths.map((path) => path.split("/").at(-1))).toEqual([
    "sendMessage",
    "editMessageReplyMarkup",
  ]);
});

test.for(["slack", "ntfy"] as const)(
  "%s gives back a cut message, a changed one and another's",
  async (type) => {
    const { service, router, requery } = await sendTo(type, `Start ${"x".repeat(9000)} end`);
    expect(await requery()).toMatchObject(LIVE);

    service.received[0].editedTo = "Start\n[…]\nend";
    expect((await requery()).is).toBe("changed");

    const messageId = service.post("7", "Yes.", 1_800_000_000_000);
    expect(await requeryReceived(router, { channel: "chat", target: "7", messageId })).toMatchObject({
      ...LIVE,
      text: "Yes.",
      sentAt: 1_800_000_000_000,
    });
  },
);

test("Slack: a reply is found in its thread, its own markup is no change, and a token that cannot read confirms nothing", async () => {
  const { service, requery } = await sendTo("slack", "See https://example.com now", {
    replyTo: "1600000000.1",
  });

  expect(await requery()).toMatchObject({ ...STORED, isConfirmed: true });
  service.mishaps.push("refuse");
  expect(await requery()).toMatchObject({ ...STORED, isConfirmed: false });
});

test("a webhook, and a command with no readCommand, leave only the outbox's row", async () => {
  for (const { requery } of [await sendTo("webhook"), await send({ type: "command", command: "true" })])
    expect(await requery()).toMatchObject({ ...STORED, isConfirmed: false });
});

test.for([
  ['cat "$PAWL_NOTICE_ID"', LIVE],
  ["echo other", { is: "changed" }],
  ["true", { is: "gone" }],
  ["echo down >&2; exit 1", { is: "unknown", reason: "The readCommand failed: down" }],
] as const)("the readCommand `%s`", async ([readCommand, result]) => {
  const { requery } = await send({
    type: "command",
    command: 'echo "$PAWL_NOTICE_TEXT" > "$PAWL_NOTICE_ID"',
    readCommand,
  });

  expect(await requery()).toMatchObject(result);
});
