import type { Consultation, ConsultOrder } from "../../engine/executor.ts";
import { sharedQueueOf } from "../link.ts";
import type { SentConsultation } from "../protocol.ts";
import { consultReplySchema } from "../replies.ts";
import { explainFault, invokeAgent } from "./invoke-agent.ts";
import type { Post } from "./post.ts";

export async function consultRemotely(
  post: Post,
  order: ConsultOrder,
  signal: AbortSignal,
): Promise<Consultation> {
  const { link } = post.server;
  const { folder, ...rest } = order;
  const sent: SentConsultation = { ...rest, prompt: post.mask(order.prompt) };
  const invoked = await invokeAgent(
    post,
    {
      ...{ activity: "consult", agent: order.agent, folder, prompt: order.prompt, label: link.label },
      route: { taskQueue: sharedQueueOf(link, "checks", link.label) },
      order: sent,
      commits: [order.commit],
      replySchema: consultReplySchema,
    },
    signal,
  );
  if ("reply" in invoked) {
    const { answer, usage, failure } = invoked.reply;
    return { answer, usage, failure };
  }
  const { outcome, usage } = invoked;
  if (outcome.is === "faulted") return { answer: "", usage, failure: explainFault(outcome) };
  const message =
    outcome.is === "lost" ? `The worker ${outcome.worker} fell silent.` : "The agent was stopped.";
  return { answer: "", usage, failure: { kind: "agent-crash", message } };
}
