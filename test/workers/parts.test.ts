import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { chooseRepair, signatureOf } from "../../src/engine/decide/ladder.ts";
import { locateRepository } from "../../src/git/locate-repository.ts";
import { openRepository } from "../../src/git/repository.ts";
import { Mirror } from "../../src/remote/coordinator/mirror.ts";
import { describeAbsence } from "../../src/remote/describe-absence.ts";
import { Exchange, RefGone } from "../../src/remote/exchange.ts";
import { LARGEST_INLINE_BYTES, packText, unpackText } from "../../src/remote/parcels.ts";
import { dispatchSchema, PROTOCOL } from "../../src/remote/protocol.ts";
import { attemptReplySchema, checkReplySchema } from "../../src/remote/replies.ts";
import { createRecipient, sealFor } from "../../src/remote/sealing.ts";
import { Capacity } from "../../src/remote/worker/capacity.ts";
import { Deliveries } from "../../src/remote/worker/deliveries.ts";
import { Slots } from "../../src/remote/worker/slots.ts";
import { test } from "../support/project.ts";

const NEVER = new AbortController().signal;

const isPending = (promise) =>
  Promise.race([promise.then(() => false), new Promise((resolve) => setImmediate(resolve, true))]);

test("a sealed secret opens only unchanged, and for its recipient", () => {
  const recipient = createRecipient();
  const sealed = sealFor(recipient.publicKey, "pässword");
  expect(recipient.open(sealed)).toBe("pässword");
  expect(() => createRecipient().open(sealed)).toThrow();
  expect(() => recipient.open(sealed.slice(0, -4))).toThrow();
});

test("an order of another version is refused, and so is a reply that names no commit or verdict", () => {
  const dispatch = {
    protocol: PROTOCOL,
    channel: "a/b",
    commits: [],
    terms: { text: "" },
    order: { text: "" },
  };
  const changes = [{}, { protocol: PROTOCOL + 1 }, { channel: "../heads" }, { commits: ["--all"] }];
  expect(changes.map((change) => dispatchSchema.safeParse({ ...dispatch, ...change }).success)).toEqual([
    true,
    false,
    false,
    false,
  ]);
  const replyWith = (commit: string) => ({
    end: { how: "finished" },
    denials: [],
    work: { commit, message: "" },
  });
  expect(
    ["a".repeat(40), "main"].map((commit) => attemptReplySchema.safeParse(replyWith(commit)).success),
  ).toEqual([true, false]);
  expect(checkReplySchema.safeParse({ results: [{ durationMs: 1, tail: "" }] }).success).toBe(false);
});

test("a large text goes through the remote, and clearing takes only its own run's refs", async ({
  project,
}) => {
  project
    .init()
    .sh(
      "git clone -q --bare . ../origin.git; git clone -q ../origin.git ../there; git remote add origin ../origin.git",
    );
  const open = async (folder: string, channel: string) =>
    new Exchange(await openRepository(locateRepository(join(project.top, folder))), "origin", channel);
  const [here, there, other] = await Promise.all([
    open("repo", "c/run"),
    open("there", "c/run"),
    open("repo", "c/run2"),
  ]);
  const text = "é\0'\n".repeat(LARGEST_INLINE_BYTES);
  const [small, large] = await Promise.all([
    packText(here, "small"),
    packText(here, text),
    other.publish([project.head()]),
  ]);
  expect([small, Object.keys(large)]).toEqual([{ text: "small" }, ["commit"]]);
  expect((await unpackText(there, large)) === text).toBe(true);

  await here.clear(expect.unreachable);
  expect(project.git("ls-remote", "origin", "refs/pawl/*")).toBe(
    `${project.head()}\trefs/pawl/transit/c/run2/${project.head()}`,
  );
  await expect(unpackText(await open("there", "c/run"), large)).rejects.toThrow(RefGone);
});

test("a mirror holds a prefix of the transcript, whichever heartbeats it sees", async ({ project }) => {
  const whole = Buffer.from("línea\n".repeat(40));
  const chunk = (from: number, to: number) => ({
    offset: from,
    bytes: whole.subarray(from, to).toString("base64"),
  });
  const sizes = fc.array(fc.integer({ min: 1, max: whole.length }), { minLength: 1, maxLength: 6 });
  let count = 0;
  const property = fc.asyncProperty(sizes, async (seen) => {
    const folder = join(project.top, `${count++}`);
    const mirror = new Mirror({ folder, agent: { name: "command" }, prompt: "" });
    for (const size of seen) {
      const read = async (offset: number) => chunk(offset, Math.min(size, offset + 50));
      await mirror.take({ tail: chunk(Math.max(0, size - 20), size) }, "w1", read);
    }
    expect(readFileSync(join(folder, "output.log"))).toEqual(whole.subarray(0, Math.max(...seen)));
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test("a lost worker costs a redo-task, three times at most and apart from the task's own ladder", () => {
  const lost = { kind: "worker-lost", message: "Gone." } as const;
  const round = { repair: "redo-task", failure: lost.kind, signature: signatureOf(lost) } as const;
  const repairs = [0, 1, 2, 3].map((count) => chooseRepair(lost, Array(count).fill(round))?.repair);
  expect(repairs).toEqual(["redo-task", "redo-task", "redo-task", undefined]);
  expect(chooseRepair({ kind: "agent-crash", message: "" }, [round])?.repair).toBe("resume");
});

test("a worker with one job listens to all its queues, and to no shared one while it is full", async () => {
  const capacity = new Capacity(1);
  const [plain, labelled, own] = [
    capacity.forSharedQueue(),
    capacity.forSharedQueue(),
    capacity.forOwnQueue(),
  ];
  const [permit] = await Promise.all([plain.reserveSlot({}, NEVER), labelled.reserveSlot({}, NEVER)]);
  plain.markSlotUsed({ permit });
  const next = plain.reserveSlot({}, NEVER);
  const resume = await own.reserveSlot({}, NEVER);
  own.markSlotUsed({ permit: resume, slotInfo: { activityType: "attempt" } });
  plain.releaseSlot({ permit });
  expect(await isPending(next)).toBe(true);
  own.releaseSlot({ permit: resume });
  expect(await isPending(next)).toBe(false);

  plain.releaseSlot({ permit: await next });
  plain.markSlotUsed({ permit: await next });
  expect(await isPending(plain.reserveSlot({}, NEVER))).toBe(false);
});

test("a conversation that is bound to its folder waits for that workspace", async () => {
  const slots = new Slots(3);
  await slots.take("other", { home: 2 }, NEVER);
  const bound = slots.take("bound", { home: 2, insists: true }, NEVER);
  expect([await isPending(bound), slots.find({ home: 2 })]).toEqual([true, 1]);
  expect(await slots.take("canceled", { home: 2, insists: true }, AbortSignal.abort())).toBeUndefined();
  slots.release(2);
  expect(await bound).toBe(2);
});

test("a delivery is taken or disowned, and never both", () => {
  const deliveries = new Deliveries();
  const settle = (runId, fate) => deliveries.settle({ id: "a", runId, tryNumber: 1 }, fate);
  expect([settle("1", "disowned"), settle("1", "taken"), settle("1", "disowned")]).toEqual([
    true,
    false,
    true,
  ]);
  expect([settle("2", "taken"), settle("2", "disowned")]).toEqual([true, false]);
});

test("the command for a missing worker leads to the run's own queue", () => {
  const link = {
    address: "host:7233",
    namespace: "shop",
    taskQueue: "night",
    remote: "transit",
    lostAfterMs: 1,
  };
  expect(describeAbsence(link, "gpu")).toContain(
    "`TEMPORAL_NAMESPACE=shop pawl worker --temporal host:7233 --task-queue night --git-remote transit --label gpu`",
  );
});
