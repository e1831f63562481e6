import { isLocked } from "../../journal/lock.ts";
import { readMode } from "../../windows/enforcement/enforce.ts";
import { isLive } from "../../windows/ledger/window.ts";
import { isFromHere } from "../../windows/machine.ts";
import { listOpenWindows } from "../../windows/store/window-queries.ts";
import type { Chore, ChoreContext, ChoreSource } from "../scheduler/chore.ts";
import {
  driveChoreOf,
  driverLockFile,
  pulseOf,
  readHeartbeat,
  restartTimeOf,
  WINDOW_SOURCE,
} from "./driver-state.ts";

// A driver that has missed this many of its own ticks has them done for it.
const MISSED_PULSES = 3;

/** By window: when this process last ticked it. */
const tickedAt = new Map<string, number>();

/** Keeps a driver on each live window. It also ticks one whose driver has gone quiet, so that somebody hears of that. */
export const windowChores: ChoreSource = {
  name: WINDOW_SOURCE,
  list({ session: { journal, places }, now }) {
    const windows = listOpenWindows(journal).filter((each) => isLive(each.state) && isFromHere(places, each));
    if (windows.length === 0 || readMode({ journal, places }, now) === "off") return [];
    return windows.flatMap((window): Chore[] => {
      const { id, movedAt } = window;
      const beat = readHeartbeat(places, id);
      const beatAt = Math.min(beat?.at ?? movedAt, now);
      const watch: Chore = {
        id: `window:${id}:tick`,
        dueAt: Math.max(beatAt, tickedAt.get(id) ?? 0) + MISSED_PULSES * pulseOf(window),
        perform: (context) => tick(context, id),
      };
      if (isLocked(driverLockFile(places, id))) return [watch];
      const dueAt = beat === undefined ? beatAt : restartTimeOf({ ...beat, at: beatAt });
      // Not an `order`, which would take up one of the scheduler's few places for as long as the window lasts.
      return [{ id: driveChoreOf(id), dueAt, perform: (context) => drive(context, id) }, watch];
    });
  },
};

async function drive({ session }: ChoreContext, window: string): Promise<void> {
  await (await import("./drive-window.ts")).startDriver(session, window);
}

async function tick({ session, now }: ChoreContext, window: string): Promise<void> {
  tickedAt.set(window, now);
  const { openSite } = await import("./open-site.ts");
  const { tickWindow } = await import("../../windows/tick-window.ts");
  await tickWindow(await openSite(session, window));
}
