import { randomUUID } from "node:crypto";
import { SECOND } from "../../core/duration.ts";
import { ownQueueOf } from "../link.ts";
import type { Activities } from "../protocol.ts";
import { loadClientSdk } from "./sdk.ts";
import type { Server } from "./server.ts";

const PICK_UP_MS = 3 * SECOND;
const ANSWER_MS = 5 * SECOND;
// For one that is lost on its way. Temporal does not repeat one that nobody picks up.
const TRIES = 3;

/** Runs a short activity on one worker, which answers however busy it is. Undefined if it does not. */
export async function callWorker<Name extends "introduce" | "read" | "confide" | "disown">(
  server: Server,
  worker: string,
  name: Name,
  args: Parameters<Activities[Name]>,
  pickUpMs = PICK_UP_MS,
): Promise<unknown> {
  try {
    return await server.ask(({ activity }) =>
      activity.execute(name, {
        id: `${name}/${randomUUID()}`,
        taskQueue: ownQueueOf(server.link, worker),
        args,
        scheduleToStartTimeout: pickUpMs,
        startToCloseTimeout: ANSWER_MS,
        retry: { maximumAttempts: TRIES },
      }),
    );
  } catch (error) {
    const { ActivityExecutionFailedError, ActivityNotFoundError } = loadClientSdk();
    if (error instanceof ActivityExecutionFailedError || error instanceof ActivityNotFoundError)
      return undefined;
    throw error;
  }
}
