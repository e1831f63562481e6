import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { ActivityExecutionDescription, ActivityOptions } from "@temporalio/client";
import { messageOf } from "../../core/errors.ts";
import { BEAT_MS, type Beat, beatSchema, type Parcel, parcelSchema } from "../protocol.ts";
import { loadClientSdk } from "./sdk.ts";
import { GRPC, grpcCodeOf, type Server } from "./server.ts";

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

/** Undefined if Temporal does not know the id. */
export async function describeActivity(
  server: Server,
  id: string,
): Promise<ActivityExecutionDescription | undefined> {
  try {
    return await server.ask(({ activity }) =>
      activity.getHandle(id).describe({ includeHeartbeatDetails: true }),
    );
  } catch (error) {
    if (error instanceof loadClientSdk().ActivityNotFoundError) return undefined;
    throw error;
  }
}

/** An id starts once, however often this is called. */
export async function startActivity(server: Server, name: string, options: ActivityOptions): Promise<void> {
  const once = { idConflictPolicy: "USE_EXISTING", idReusePolicy: "REJECT_DUPLICATE" } as const;
  const heartbeatTimeout = server.link.lostAfterMs;
  try {
    await server.ask(({ activity }) => activity.start(name, { ...options, ...once, heartbeatTimeout }));
  } catch (error) {
    if (!(error instanceof loadClientSdk().ActivityExecutionAlreadyStartedError)) throw error;
  }
}

/** The worker learns of it with its next heartbeat. An activity that is over is left as it is. */
export async function cancelActivity(server: Server, id: string): Promise<void> {
  try {
    await server.ask(({ activity }) => activity.getHandle(id).cancel("Pawl no longer wants the result."));
  } catch (error) {
    const isOver =
      error instanceof loadClientSdk().ActivityNotFoundError || grpcCodeOf(error) === GRPC.tooLate;
    if (!isOver) throw error;
  }
}

/** Waits for an activity to end. When the signal aborts it is canceled, and still awaited. */
export async function followActivity(
  server: Server,
  id: string,
  signal: AbortSignal,
  onBeat?: BeatListener,
): Promise<Outcome> {
  const ended = new AbortController();
  const outcome = awaitOutcome(server, id).finally(() => ended.abort());

  async function passCancel(): Promise<void> {
    if (!signal.aborted) await once(signal, "abort", { signal: ended.signal });
    await cancelActivity(server, id);
  }

  async function passBeats(): Promise<void> {
    while (onBeat !== undefined) {
      await sleep(BEAT_MS, undefined, { signal: ended.signal });
      const description = await describeActivity(server, id);
      const beat = beatSchema.safeParse(await description?.getHeartbeatDetails()).data;
      const worker = description?.lastWorkerIdentity;
      if (beat !== undefined && worker && !ended.signal.aborted) await onBeat(beat, worker);
    }
  }

  // Both end with the activity. Only a fault of theirs before then comes in place of its outcome.
  const attending = Promise.all([passCancel(), passBeats()]).catch((error: unknown) => {
    if (!ended.signal.aborted) throw error;
  });
  return Promise.race([outcome, attending.then(() => outcome)]);
}

async function awaitOutcome(server: Server, id: string): Promise<Outcome> {
  const sdk = loadClientSdk();
  try {
    const reply = await server.ask(({ activity }) => activity.getHandle(id).result());
    return { is: "answered", reply: parcelSchema.parse(reply) };
  } catch (error) {
    // A server that kept its state in memory has forgotten the activity.
    if (error instanceof sdk.ActivityNotFoundError) return { is: "lost", worker: "unknown" };
    if (!(error instanceof sdk.ActivityExecutionFailedError)) throw error;

    const { cause } = error;
    if (cause instanceof sdk.CancelledFailure) return { is: "canceled" };
    if (cause instanceof sdk.TimeoutFailure && cause.timeoutType === "SCHEDULE_TO_START")
      return { is: "unclaimed" };
    const worker = (await describeActivity(server, id))?.lastWorkerIdentity || "unknown";
    if (cause instanceof sdk.ApplicationFailure) return { is: "faulted", worker, cause: messageOf(cause) };
    // It timed out, or a person terminated it.
    return { is: "lost", worker };
  }
}
