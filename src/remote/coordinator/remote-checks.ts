import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runFolder } from "../../config/places.ts";
import type { Check } from "../../core/contract.ts";
import { sha256 } from "../../core/digest.ts";
import type { CheckOrder, CheckReport, CheckResult } from "../../engine/executor.ts";
import { jobFile } from "../../process/jobs/job.ts";
import { sharedQueueOf } from "../link.ts";
import { unpackText } from "../parcels.ts";
import type { Parcel } from "../protocol.ts";
import { checkReplySchema } from "../replies.ts";
import type { Launch } from "../temporal/activity-requests.ts";
import { type Outcome, runActivity } from "../temporal/follow-activity.ts";
import { explainFault } from "./invoke-agent.ts";
import { activityIdOf, backstopOf, type Post, prepareDispatch, readReply } from "./post.ts";

// A check costs no money and changes nothing, so Temporal may give it to another worker. A verdict is never retried.
const TRIES = 5;

/** A batch may hold the checks of tasks with different labels. Each label's run in order, in one workspace. */
export async function runRemoteChecks(
  post: Post,
  order: CheckOrder,
  signal: AbortSignal,
): Promise<CheckReport> {
  const labelOf = ({ runsOn }: Check): string | undefined => runsOn ?? post.server.link.label;
  const results: CheckResult[] = [];
  for (const label of new Set(order.checks.map(labelOf))) {
    const checks = order.checks.filter((check) => labelOf(check) === label);
    const report = await post.lookout.during(label, () => runOn(post, label, { ...order, checks }, signal));
    if ("setupFailure" in report) return report;
    results.push(...report.results);
  }
  return { results };
}

async function runOn(
  post: Post,
  label: string | undefined,
  order: CheckOrder,
  signal: AbortSignal,
): Promise<CheckReport> {
  const { server, places, run } = post;
  const folder = join(runFolder(places, run), "checks", randomUUID());
  const id = activityIdOf(places, folder);
  const prepare = async (): Promise<Launch> => ({
    name: "check",
    taskQueue: sharedQueueOf(server.link, "checks", label),
    args: [await prepareDispatch(post, order, [order.commit])],
    startToCloseTimeout: backstopOf(post.terms, { checks: order.checks.length }),
    retry: { maximumAttempts: TRIES },
  });
  const outcome = await runActivity(server, { id, prepare }, signal);
  signal.throwIfAborted();
  if (outcome.is !== "answered") throw new Error(explainNoVerdict(outcome));

  const reply = await readReply(post, checkReplySchema, outcome.reply);
  if ("setupFailure" in reply) return reply;
  const results = order.checks.map(async (check, index): Promise<CheckResult> => {
    const result = reply.results[index];
    if (result === undefined) throw new Error(`A worker gave no result for \`${check.command}\``);
    const output = result.output && (await keepOutput(post, `${folder}-${index + 1}`, result.output));
    return { ...result, check, output };
  });
  return { results: await Promise.all(results) };
}

/** "Could not run" is not "failed": the run stops, and the next start asks again. */
function explainNoVerdict(outcome: Outcome): string {
  return outcome.is === "faulted" ? explainFault(outcome).message : "No worker saw the checks through";
}

async function keepOutput(
  { exchange }: Post,
  folder: string,
  parcel: Parcel,
): Promise<CheckResult["output"]> {
  const text = await unpackText(exchange, parcel);
  const file = jobFile(folder, "output");
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, text);
  return { file, digest: sha256(text) };
}
