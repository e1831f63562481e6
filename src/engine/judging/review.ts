import { join } from "node:path";
import type { AgentChoice } from "../../agents/types.ts";
import type { Failure } from "../../core/failure.ts";
import { oneLine } from "../../core/text.ts";
import { isSpent, tightestBudget } from "../decide/budget.ts";
import type { RunContext } from "../run-context.ts";
import { attemptFolderOf } from "../run-names.ts";
import {
  attemptOf,
  type Review,
  type ReviewQuestion,
  type TaskRecord,
  workOf,
} from "../state/task-record.ts";
import { buildReviewPrompt, readVerdict } from "./review-prompt.ts";

const TRIES = 2;

interface Referral {
  question: ReviewQuestion;
  /** What stands unless the reviewer accepts. */
  refusal: Failure;
}

/** Returns nothing only when a reviewer accepts. With no reviewer the refusal stands, and no verdict is no acceptance. */
export async function askReviewer(
  context: RunContext,
  task: TaskRecord,
  referral: Referral,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const { question, refusal } = referral;
  const agent = context.settings.review?.agent;
  if (agent === undefined) return refusal;

  let review = task.reviews.find((earlier) => earlier.question === question && earlier.verdict !== undefined);
  for (let tries = 0; review?.verdict === undefined && tries < TRIES; tries++) {
    const outcome = await consult(context, context.state.task(task.id), agent, referral, signal);
    if ("kind" in outcome) return { ...outcome, rejudge: true };
    review = outcome;
  }
  if (review?.verdict === "accept") return undefined;
  if (review?.verdict === "refuse") {
    const detail = [review.reason, refusal.detail].filter(Boolean).join("\n\n");
    return { ...refusal, message: `${refusal.message} Reviewer: ${oneLine(review.reason)}`, detail };
  }
  return {
    kind: "review-unavailable",
    message: `The reviewer gave no verdict on task ${task.id}.`,
    detail: review?.reason,
    fix: "Check the reviewer's agent and model, or pass --review never.",
    rejudge: true,
  };
}

/** Returns a failure only when trying again at once cannot help. */
async function consult(
  context: RunContext,
  task: TaskRecord,
  agent: AgentChoice,
  { question, refusal }: Referral,
  signal: AbortSignal,
): Promise<Review | Failure> {
  const { state, settings, places, executor } = context;
  const allowance = tightestBudget({ state, policy: settings.policy, today: context.today() }, task);
  if (allowance !== undefined && isSpent(allowance))
    return { kind: "budget", message: "No budget is left for the review." };

  const attemptId = attemptOf(task).id;
  // Named by what the journal knows, so that the next runner adopts a review that is under way.
  const folder = join(
    attemptFolderOf(places, state.run.id, task.id, attemptId),
    `review-${task.reviews.length + 1}-${question}`,
  );
  const prompt = await buildReviewPrompt(context, task, question, refusal);
  const env = { PAWL_TASK_ID: task.id, PAWL_ATTEMPT: String(task.invocations), PAWL_ACTION: "review" };
  const order = { agent, folder, commit: workOf(task).commit, prompt, budgetUsd: allowance?.leftUsd, env };
  const { answer, usage, failure } = await executor.consult(order, signal);

  const verdict = failure === undefined ? readVerdict(answer) : undefined;
  const review: Review = { question, usage, reason: failure?.message ?? oneLine(answer, 1000), ...verdict };
  context.record({ type: "review.ended", task: task.id, attemptId, review });
  signal.throwIfAborted();
  return failure === undefined || failure.kind.startsWith("agent-") ? review : failure;
}
