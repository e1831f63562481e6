import { digestOf } from "../../core/digest.ts";
import type { Charter } from "../charter/charter.ts";
import type { Duty } from "../charter/duty.ts";
import { appendEntries, withChain } from "./audit-chain.ts";
import type { Content, LifeCycle } from "./audit-entry.ts";
import type { Plane } from "./enforcement.ts";
import { digestLedger } from "./real-life-cycle.ts";
import { type Simulated, simulateWindow } from "./simulate-window.ts";
import { openChain } from "./standing.ts";

// There is a window for each duty, so each is kept small: otherwise a long charter would take hours.
const MOST_INTERVALS = 4;
const MOST_DUTIES = 8;

interface Simulation {
  whole: Simulated;
  omissions: (Simulated & { duty: Duty; isBlocked: boolean })[];
  /** The whole window closed clean, each omission stopped that, and the adjudicator agreed throughout. */
  isSound: boolean;
}

/** The charter with every proof, and then without each duty's in turn. */
export function simulateCharter(charter: Charter, startsAt: number): Simulation {
  const id = `simulation-${digestOf([charter.digest, startsAt], 8)}`;
  const whole = simulateWindow(charter, id, startsAt);
  const omissions = charter.duties.map((duty, index) => {
    const simulated = simulateWindow(narrow(charter, index), id, startsAt, duty.id);
    const isBlocked =
      simulated.window.state === "closed_failed" && simulated.rows.at(-1)?.verdict === "true-block";
    return { ...simulated, duty, isBlocked };
  });
  const isAgreed = [whole, ...omissions].every(({ rows }) =>
    rows.every(({ verdict }) => verdict.startsWith("true-")),
  );
  const isSound =
    whole.window.state === "closed_clean" && omissions.every(({ isBlocked }) => isBlocked) && isAgreed;
  return { whole, omissions, isSound };
}

/** The duty at `index` and its neighbours, with few intervals. */
function narrow(charter: Charter, index: number): Charter {
  const first = index - (index % MOST_DUTIES);
  const shortest = Math.floor(charter.settings.lengthMs / MOST_INTERVALS);
  const duties = charter.duties.slice(first, first + MOST_DUTIES).map((duty): Duty => {
    const isDense = duty.timing.kind === "every" && duty.timing.everyMs < shortest;
    return isDense ? { ...duty, timing: { kind: "every", everyMs: shortest } } : duty;
  });
  return { ...charter, duties };
}

/** Only a dry run gathers evidence. Returns whether the audit now has this as its synthetic life cycle. */
export function recordSimulation(
  plane: Plane,
  { whole, omissions, isSound }: Simulation,
  now: number,
): boolean {
  // Of an omission, only the row that it was made for and any that went wrong: the chain is read at every tick.
  const rows = omissions.flatMap((each) =>
    each.rows.filter((row) => row.action === "close" || !row.verdict.startsWith("true-")),
  );
  const lifeCycle: LifeCycle = {
    origin: "synthetic",
    id: whole.window.id,
    digest: digestLedger(whole.window),
    instances: whole.instances,
    omissionsBlocked: omissions.length,
  };
  const summary: Content[] = isSound ? [{ kind: "simulation", lifeCycle }] : [];
  return withChain(plane, () => {
    const { mode, isRecorded } = openChain(plane, now);
    if (mode !== "dry-run" || !isRecorded) return false;
    appendEntries(plane, [...whole.rows, ...rows, ...summary], now);
    return isSound;
  });
}
