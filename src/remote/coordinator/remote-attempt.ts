import type { Usage } from "../../core/usage.ts";
import type { Report, Work } from "../../core/work.ts";
import { readProduct } from "../../engine/attempts/read-product.ts";
import type { AttemptOrder } from "../../engine/executor.ts";
import { keepReportIn } from "../../engine/local/agent-product.ts";
import type { AttemptEnd, AttemptResult } from "../../engine/state/events.ts";
import { takeSecret } from "../../gates/secret-store.ts";
import { setRef, treeOf } from "../../git/refs.ts";
import { RefGone } from "../exchange.ts";
import { ownQueueOf, sharedQueueOf } from "../link.ts";
import { unpackText } from "../parcels.ts";
import type { Parcel, SentAttempt } from "../protocol.ts";
import { type AttemptReply, attemptReplySchema } from "../replies.ts";
import { sealFor } from "../sealing.ts";
import { callWorker } from "../temporal/call-worker.ts";
import type { BeatListener } from "../temporal/follow-activity.ts";
import { explainFault, invokeAgent, type Unanswered } from "./invoke-agent.ts";
import { activityIdOf, type Post } from "./post.ts";

export async function runRemoteAttempt(
  post: Post,
  order: AttemptOrder,
  signal: AbortSignal,
): Promise<AttemptResult> {
  try {
    return await sendAttempt(post, order, signal);
  } catch (error) {
    // Temporal would give every later runner the same reply, so this must end the attempt.
    if (!(error instanceof RefGone)) throw error;
    return { end: lost(`The worker's result cannot be fetched: ${error.message}`), usage: {}, denials: [] };
  }
}

async function sendAttempt(post: Post, order: AttemptOrder, signal: AbortSignal): Promise<AttemptResult> {
  const { link } = post.server;
  const { attempt, folder, prompt, startsFrom } = order;
  const label = order.runsOn ?? link.label;
  const holder = findHolder(order);
  const route =
    holder === undefined
      ? { taskQueue: sharedQueueOf(link, "attempts", label) }
      : { taskQueue: ownQueueOf(link, holder), scheduleToStartTimeout: link.lostAfterMs };
  const invoked = await invokeAgent(
    post,
    {
      ...{ activity: "attempt", agent: attempt.agent, folder, prompt, route, label },
      order: writeOrder(post, order, holder !== undefined),
      commits: startsFrom === undefined ? [attempt.base] : [attempt.base, startsFrom],
      replySchema: attemptReplySchema,
      onBeat: heedBeats(post, order),
    },
    signal,
  );
  if ("outcome" in invoked) return { denials: [], ...explainSilence(order, invoked.outcome, invoked.usage) };

  const { work, report, transcript: _transcript, ...result } = invoked.reply;
  if (result.checkpoint !== undefined) order.onCheckpoint?.(result.checkpoint);
  return {
    ...result,
    work: work && (await keepWork(post, order, work)),
    report: report && (await keepReport(post, order, report)),
  };
}

/** The worker that holds the conversation. One that left in order handed over its work, and anyone may go on. */
function findHolder({ attempt, resume, lastSeat }: AttemptOrder): string | undefined {
  const goesOn = attempt.action === "resume" || resume !== undefined;
  return goesOn && lastSeat?.slot !== undefined ? lastSeat.worker : undefined;
}

function writeOrder({ mask }: Post, order: AttemptOrder, goesBack: boolean): SentAttempt {
  const { folder: _folder, ref: _ref, onCheckpoint: _onCheckpoint, secret, reporting, ...sent } = order;
  const earlier = readProduct(reporting?.earlier);
  return {
    ...sent,
    ...(!goesBack && { resume: undefined, lastSeat: undefined }),
    prompt: mask(order.prompt),
    title: mask(order.title),
    reporting: reporting && { earlier: earlier && mask(earlier) },
    hasSecret: secret !== undefined,
  };
}

function heedBeats({ server, places }: Post, { folder, secret, onCheckpoint }: AttemptOrder): BeatListener {
  let answer: string | undefined;
  return async ({ checkpoint, publicKey }, worker) => {
    if (checkpoint !== undefined) onCheckpoint?.(checkpoint);
    if (publicKey === undefined || secret === undefined) return;
    answer ??= takeSecret(places, secret.run, secret.sealed);
    const sealed = answer === undefined ? null : sealFor(publicKey, answer);
    await callWorker(server, worker, "confide", [activityIdOf(places, folder), sealed]);
  };
}

function lost(message: string): AttemptEnd {
  return { how: "failed", failure: { kind: "worker-lost", message } };
}

function explainSilence(
  { attempt, lastSeat }: AttemptOrder,
  outcome: Unanswered,
  usage: Usage,
): Pick<AttemptResult, "end" | "seat" | "usage"> {
  switch (outcome.is) {
    case "canceled":
      return { end: { how: "stopped" } };
    case "faulted": {
      const hasSpent = Object.values(usage).some((amount) => amount !== undefined);
      return { end: { how: "failed", failure: explainFault(outcome) }, usage: hasSpent ? usage : undefined };
    }
    case "lost": {
      const { worker } = outcome;
      return {
        end: lost(`The worker ${worker} fell silent, and was given up for lost.`),
        seat: { worker },
        usage,
      };
    }
    case "unclaimed": {
      const worker = lastSeat?.worker ?? "unknown";
      // Any other repair has its work and its evidence, and can do without the conversation.
      if (attempt.action !== "resume") return { end: { how: "forgotten" }, seat: { worker } };
      return { end: lost(`The worker ${worker}, which holds the conversation, is gone.`), seat: { worker } };
    }
  }
}

async function keepWork(
  { exchange }: Post,
  { attempt, ref }: AttemptOrder,
  { commit, message }: NonNullable<AttemptReply["work"]>,
): Promise<Work> {
  await exchange.obtain([commit]);
  await setRef(exchange.repository, ref, commit);
  return { base: attempt.base, commit, tree: await treeOf(exchange.repository, commit), ref, message };
}

async function keepReport(
  { exchange }: Post,
  { folder }: AttemptOrder,
  parcel: Parcel,
): Promise<Report | undefined> {
  return keepReportIn(folder, await unpackText(exchange, parcel));
}
