import type { ActivityExecutionDescription, ActivityOptions } from "@temporalio/client";
import { UNDELIVERED } from "../protocol.ts";
import { callWorker } from "./call-worker.ts";
import { loadClientSdk } from "./sdk.ts";
import { GRPC, grpcCodeOf, type Server } from "./server.ts";

/** An activity with all that it takes to start it. */
export type Launch = Omit<ActivityOptions, "id"> & { name: "attempt" | "check" | "consult" };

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

export async function startActivity(
  server: Server,
  id: string,
  launch: Launch,
  isRepeat: boolean,
): Promise<void> {
  const { name, ...rest } = launch;
  const options: ActivityOptions = {
    ...rest,
    id,
    heartbeatTimeout: server.link.lostAfterMs,
    // The call is repeated when its answer is lost, and must not start the work twice.
    idConflictPolicy: "USE_EXISTING",
    idReusePolicy: isRepeat ? "ALLOW_DUPLICATE_FAILED_ONLY" : "REJECT_DUPLICATE",
  };
  try {
    await server.ask(({ activity }) => activity.start(name, options));
  } catch (error) {
    if (!(error instanceof loadClientSdk().ActivityExecutionAlreadyStartedError)) throw error;
  }
}

/** The worker learns of it with its next heartbeat. */
export function cancelActivity(server: Server, id: string): Promise<void> {
  return unlessOver(server.ask(({ activity }) => activity.getHandle(id).cancel("Pawl no longer wants it.")));
}

/** An activity that is over is left as it is. */
async function unlessOver(request: Promise<void>): Promise<void> {
  try {
    await request;
  } catch (error) {
    const isOver =
      error instanceof loadClientSdk().ActivityNotFoundError || grpcCodeOf(error) === GRPC.tooLate;
    if (!isOver) throw error;
  }
}

/**
 * A server that stalls for a second, or a connection that breaks, can leave an activity started that no worker got.
 * Temporal would notice only after `lostAfter`, and the task would pay for it with a repair.
 */
export async function withdrawIfUndelivered(
  server: Server,
  description: ActivityExecutionDescription,
): Promise<void> {
  const {
    activityId: id,
    activityRunId: runId,
    attempt: tryNumber,
    lastWorkerIdentity: worker,
  } = description;
  if (!worker || (await callWorker(server, worker, "disown", [{ id, runId, tryNumber }])) !== true) return;
  await unlessOver(server.ask(({ activity }) => activity.getHandle(id, runId).terminate(UNDELIVERED)));
}
