import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { ActivityExecutionDescription } from "@temporalio/client";
import { messageOf } from "../../core/errors.ts";
import {
  ABANDONED,
  BEAT_MS,
  type Beat,
  beatSchema,
  type Parcel,
  parcelSchema,
  UNDELIVERED,
} from "../protocol.ts";
import {
  cancelActivity,
  describeActivity,
  type Launch,
  startActivity,
  withdrawIfUndelivered,
} from "./activity-requests.ts";
import { loadClientSdk } from "./sdk.ts";
import type { Server } from "./server.ts";

/** How an activity ended. Temporal settles this once: after `lost`, it refuses the worker's result. */
export type Outcome =
  | { is: "answered"; reply: Parcel }
  | { is: "canceled" }
  /** No worker took it in time. */
  | { is: "unclaimed" }
  | { is: "lost"; worker: string }
  /** The worker could not do its part. */
  | { is: "faulted"; worker: string; cause: string };

export type BeatListener = (beat: Beat, worker: string) => Promise<void>;

interface Activity {
  id: string;
  /** Not called for an id that Temporal knows, which is adopted. */
  prepare(): Promise<Launch>;
  onBeat?: BeatListener;
}

// A worker that has an activity sends its first heartbeat within this many.
const PATIENT_LOOKS = 2;

/** Starts or adopts an activity, and waits for its end. When the signal aborts it is canceled, and still awaited. */
export async function runActivity(server: Server, activity: Activity, signal: AbortSignal): Promise<Outcome> {
  const { id, prepare, onBeat } = activity;
  const isKnown = (await describeActivity(server, id)) !== undefined;
  let outcome = isKnown ? await followActivity(server, id, signal, onBeat) : undefined;
  for (let isRepeat = isKnown; outcome === undefined; isRepeat = true) {
    const launch = signal.aborted ? undefined : await prepare();
    if (launch === undefined || signal.aborted) return { is: "canceled" };
    await startActivity(server, id, launch, isRepeat);
    outcome = await followActivity(server, id, signal, onBeat);
  }
  return outcome;
}

function awaitsFirstBeat(description: ActivityExecutionDescription): boolean {
  const { runState, lastStartedTime, lastHeartbeatTime } = description;
  const isStarted = runState === "STARTED" || runState === "CANCEL_REQUESTED";
  return isStarted && Number(lastHeartbeatTime ?? 0) < Number(lastStartedTime);
}

/** Undefined if it never reached its worker. */
async function followActivity(
  server: Server,
  id: string,
  signal: AbortSignal,
  onBeat?: BeatListener,
): Promise<Outcome | undefined> {
  const ended = new AbortController();
  const outcome = awaitOutcome(server, id).finally(() => ended.abort());

  async function passCancel(): Promise<void> {
    if (!signal.aborted) await once(signal, "abort", { signal: ended.signal });
    await cancelActivity(server, id);
  }

  async function passBeats(): Promise<void> {
    let silentLooks = 0;
    for (;;) {
      await sleep(BEAT_MS, undefined, { signal: ended.signal });
      const description = await describeActivity(server, id);
      silentLooks = description !== undefined && awaitsFirstBeat(description) ? silentLooks + 1 : 0;
      if (description !== undefined && silentLooks > PATIENT_LOOKS)
        await withdrawIfUndelivered(server, description);
      const beat = beatSchema.safeParse(await description?.getHeartbeatDetails()).data;
      const worker = description?.lastWorkerIdentity;
      if (beat !== undefined && worker && !ended.signal.aborted) await onBeat?.(beat, worker);
    }
  }

  // Both end with the activity. Only a fault of theirs before then comes in place of its outcome.
  const attending = Promise.all([passCancel(), passBeats()]).catch((error: unknown) => {
    if (!ended.signal.aborted) throw error;
  });
  return Promise.race([outcome, attending.then(() => outcome)]);
}

async function awaitOutcome(server: Server, id: string): Promise<Outcome | undefined> {
  const sdk = loadClientSdk();
  try {
    const reply = await server.ask(({ activity }) => activity.getHandle(id).result());
    return { is: "answered", reply: parcelSchema.parse(reply) };
  } catch (error) {
    // A server that kept its state in memory has forgotten the activity.
    if (error instanceof sdk.ActivityNotFoundError) return { is: "lost", worker: "unknown" };
    if (!(error instanceof sdk.ActivityExecutionFailedError)) throw error;

    const { cause } = error;
    if (cause?.message === UNDELIVERED) return undefined;
    if (cause instanceof sdk.CancelledFailure) return { is: "canceled" };
    if (cause instanceof sdk.TimeoutFailure && cause.timeoutType === "SCHEDULE_TO_START")
      return { is: "unclaimed" };
    const worker = (await describeActivity(server, id))?.lastWorkerIdentity || "unknown";
    if (cause instanceof sdk.ApplicationFailure && cause.message !== ABANDONED)
      return { is: "faulted", worker, cause: messageOf(cause) };
    // It timed out, its worker died, or a person terminated it.
    return { is: "lost", worker };
  }
}
