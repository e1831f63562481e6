import { rmSync } from "node:fs";
import { sweepSecrets } from "../../gates/secret-store.ts";
import { listOpenAttempts, openAttemptFileOf } from "./open-attempts.ts";
import { claimantOfWorker, type Station } from "./station.ts";

/** Adopts the attempts that a killed worker had: what is left of their agents is reaped, and their work goes to refs. */
export async function saveLeftovers({ name, places, workshop, settle, notify }: Station): Promise<void> {
  for (const { order, terms } of listOpenAttempts(places, claimantOfWorker(name))) {
    const { settings } = await settle(terms);
    const { work } = await workshop.executorFor(settings, order.folder).attempt(order, AbortSignal.abort());
    if (order.secret !== undefined) sweepSecrets(places, order.secret.run, []);
    rmSync(openAttemptFileOf(order.folder));
    if (work !== undefined)
      notify(`task ${order.task}: this worker died during an attempt, whose work is on ${work.ref}`);
  }
}
