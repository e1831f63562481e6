import type * as z from "zod";
import type { Failure } from "../../core/failure.ts";
import { oneLine } from "../../core/text.ts";
import type { Usage } from "../../core/usage.ts";
import { priceUsage } from "../../engine/local/agent-ending.ts";
import { unpackText } from "../parcels.ts";
import { chunkSchema, type Parcel } from "../protocol.ts";
import type { Launch } from "../temporal/activity-requests.ts";
import { callWorker } from "../temporal/call-worker.ts";
import { type BeatListener, type Outcome, runActivity } from "../temporal/follow-activity.ts";
import { Mirror, type Subject } from "./mirror.ts";
import { activityIdOf, backstopOf, type Post, prepareDispatch, readReply } from "./post.ts";

interface Errand<Reply> extends Subject {
  activity: "attempt" | "consult";
  route: Pick<Launch, "taskQueue" | "scheduleToStartTimeout">;
  label?: string;
  order: unknown;
  commits: string[];
  replySchema: z.ZodType<Reply>;
  onBeat?: BeatListener;
}

export type Unanswered = Exclude<Outcome, { is: "answered" }>;

/** Without a reply, `usage` is what the last heartbeat said. */
type Invoked<Reply> = { reply: Reply } | { outcome: Unanswered; usage: Usage };

/** One invocation is one activity with one try, so the repair ladder stays the coordinator's. A known id is adopted. */
export async function invokeAgent<Reply extends { transcript?: Parcel }>(
  post: Post,
  errand: Errand<Reply>,
  signal: AbortSignal,
): Promise<Invoked<Reply>> {
  const { server, places, exchange, lookout } = post;
  const id = activityIdOf(places, errand.folder);
  const mirror = new Mirror(errand);
  const prepare = async (): Promise<Launch> => {
    mirror.noteProgress(`waiting for a worker${errand.label ? ` with the label ${errand.label}` : ""}`);
    return {
      name: errand.activity,
      ...errand.route,
      args: [await prepareDispatch(post, errand.order, errand.commits)],
      startToCloseTimeout: backstopOf(post.terms, { agents: 1 }),
      retry: { maximumAttempts: 1 },
    };
  };
  const onBeat: BeatListener = async (beat, worker) => {
    await errand.onBeat?.(beat, worker);
    await mirror.take(beat, worker, async (offset) => {
      return chunkSchema.safeParse(await callWorker(server, worker, "read", [id, offset])).data;
    });
  };
  const outcome = await lookout.during(errand.label, () =>
    runActivity(server, { id, prepare, onBeat }, signal),
  );
  if (outcome.is !== "answered") {
    mirror.close();
    return { outcome, usage: priceUsage(mirror.usage, errand.agent, post.terms.prices) };
  }
  const reply = await readReply(post, errand.replySchema, outcome.reply);
  mirror.close(reply.transcript && (await unpackText(exchange, reply.transcript)));
  return { reply };
}

/** No change to the work would mend it, so it opens a gate. */
export function explainFault({ worker, cause }: { worker: string; cause: string }): Failure {
  return {
    kind: "setup-failed",
    message: `The worker ${worker} could not do its part: ${oneLine(cause, 400)}`,
    detail: cause,
    fix: "Mend that on the worker, or stop it.",
  };
}
