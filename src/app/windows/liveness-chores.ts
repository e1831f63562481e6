import { isLocked } from "../../journal/lock.ts";
import { readRecords } from "../../journal/read-records.ts";
import type { WindowRecord } from "../../windows/ledger/window.ts";
import { findWatchTime } from "../../windows/liveness/watch-time.ts";
import { isFromHere } from "../../windows/machine.ts";
import type { Carrier } from "../../windows/preparation/carrier-record.ts";
import { listCarrying } from "../../windows/preparation/carrier-store.ts";
import {
  carrierLockFile,
  isRunActive,
  promoteCarrier,
  recoverCarrier,
} from "../../windows/preparation/steer-carrier.ts";
import type { Chore, ChoreSource } from "../scheduler/chore.ts";
import type { Session } from "../session.ts";
import { type OpenAuthority, openAuthority } from "./open-authority.ts";

// A carrier that has just been started is given this long to take its lock.
const LAUNCH_MS = 5000;

// A window that has closed is still owed its last sample.
const WATCHED = `SELECT record FROM windows WHERE state NOT LIKE 'closed%'
                 OR id IN (SELECT window FROM liveness WHERE NOT frozen)
                 OR id IN (SELECT window FROM cadences WHERE NOT record ->> 'isOver')`;

/** Samples each window's run, whether or not its driver lives, and recovers interrupted carriers. */
export const livenessChores: ChoreSource = {
  name: "liveness",
  async list({ session }) {
    const windows = readRecords<WindowRecord>(session.journal, WATCHED);
    const carriers = listCarrying(session.journal).filter(
      ({ topic }) => !isLocked(carrierLockFile(session.places, topic)),
    );
    if (windows.length + carriers.length === 0) return [];

    const authority = await openAuthority(session, {});
    const watches = windows.flatMap((window): Chore[] => {
      const dueAt = findWatchTime(authority, window);
      const perform = (): Promise<void> => watch(session, window.id);
      return dueAt === undefined ? [] : [{ id: `liveness:${window.id}`, dueAt, perform }];
    });
    const recoveries = carriers
      .filter((carrier) => authority.settings.preparation.enabled && isFromHere(session.places, carrier))
      .map(
        (carrier): Chore => ({
          id: `preparation:${carrier.topic}`,
          dueAt: carrier.startedAt + LAUNCH_MS,
          perform: () => reviveCarrier(session, authority, carrier),
        }),
      );
    return [...watches, ...recoveries];
  },
};

async function reviveCarrier(session: Session, authority: OpenAuthority, carrier: Carrier): Promise<void> {
  if (isRunActive(authority, carrier)) {
    promoteCarrier(authority, carrier.topic);
    return;
  }
  const { expireCarrier, launchCarrier } = await import("./run-carrier.ts");
  if (authority.now() >= carrier.expiresAt) {
    expireCarrier(authority, carrier.topic);
    return;
  }
  recoverCarrier(authority, carrier.topic);
  await launchCarrier(session, carrier.topic);
}

async function watch(session: Session, window: string): Promise<void> {
  const { openLivenessSite } = await import("./open-liveness-site.ts");
  const { watchRun } = await import("../../windows/liveness/watch-run.ts");
  await watchRun(await openLivenessSite(session, window));
}
