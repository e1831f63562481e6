import { addAbortListener } from "node:events";
import type { Worker, WorkerTuner } from "@temporalio/worker";
import { ownQueueOf, rosterQueueOf, sharedQueueOf } from "../link.ts";
import { BEAT_MS, type Introduction } from "../protocol.ts";
import { readCredentials } from "../temporal/credentials.ts";
import { loadWorkerSdk } from "../temporal/sdk.ts";
import { createActivities } from "./activities.ts";
import { Capacity, type SlotSupplier } from "./capacity.ts";
import type { Station } from "./station.ts";

export type Offer = Pick<Introduction, "jobs" | "labels">;

/** Takes activities until the worker is asked to stop, and returns once each of them has been handed back. */
export async function pollQueues(station: Station, offer: Offer, onServing: () => void): Promise<void> {
  const sdk = loadWorkerSdk();
  const { link } = station.server;
  sdk.Runtime.install({
    // Pawl handles signals, and says itself what became of an activity.
    shutdownSignals: [],
    logger: new sdk.DefaultLogger("ERROR", ({ message }) => station.notify(`temporal: ${message}`)),
    telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" }, forward: {} } },
  });
  const connection = await sdk.NativeConnection.connect({
    address: link.address,
    ...readCredentials(process.env),
  });
  const activities = createActivities(station, offer, () => sdk.Context.current());

  const workers: Worker[] = [];
  for (const [taskQueue, supplier] of listQueues(station, offer)) {
    const worker = await sdk.Worker.create({
      ...{ connection, namespace: link.namespace, taskQueue, identity: station.name, activities },
      tuner: tunerOf(supplier),
      maxConcurrentActivityTaskPolls: 1,
      // A cancel arrives as the answer to a heartbeat, and the transcript leaves in one.
      maxHeartbeatThrottleInterval: BEAT_MS / 2,
    });
    workers.push(worker);
  }

  const shutDown = (): void => {
    for (const worker of workers) if (worker.getState() === "RUNNING") worker.shutdown();
  };
  // When one fails for good, the others hand back their work too.
  const runs = workers.map((worker) => worker.run().finally(shutDown));
  addAbortListener(station.stop, shutDown);
  onServing();
  await Promise.allSettled(runs);
  await connection.close();
  await Promise.all(runs);
}

function listQueues({ server: { link }, name }: Station, { jobs, labels }: Offer): [string, SlotSupplier][] {
  const agents = new Capacity(jobs);
  // One more than the jobs, for the merge queue.
  const checks = new Capacity(jobs + 1);
  const shared = [undefined, ...labels].flatMap((label): [string, SlotSupplier][] => [
    [sharedQueueOf(link, "attempts", label), agents.forSharedQueue()],
    [sharedQueueOf(link, "checks", label), checks.forSharedQueue()],
  ]);
  return [
    ...shared,
    [ownQueueOf(link, name), agents.forOwnQueue()],
    [rosterQueueOf(link), agents.forOwnQueue()],
  ];
}

function tunerOf(activityTaskSlotSupplier: SlotSupplier): WorkerTuner {
  // Pawl has none of these, but the SDK wants each stated.
  const unused = { type: "fixed-size", numSlots: 2 } as const;
  return {
    activityTaskSlotSupplier,
    workflowTaskSlotSupplier: unused,
    localActivityTaskSlotSupplier: unused,
    nexusTaskSlotSupplier: unused,
  };
}
