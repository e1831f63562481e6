import { setTimeout as sleep } from "node:timers/promises";
import { runLockFile } from "../../config/places.ts";
import { MINUTE, SECOND } from "../../core/duration.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { isLocked } from "../../journal/lock.ts";
import { identifyMachine } from "../machine.ts";
import type { WindowSite } from "../site.ts";
import { tell } from "../speak-up.ts";
import { TickSerializer, tickLockFile } from "../tick-serializer.ts";
import { decideLiveness } from "./decide-liveness.ts";
import { findArtifact, listNewArtifacts } from "./find-artifacts.ts";
import { listChangeNotices } from "./liveness-notices.ts";
import {
  isFinal,
  type LivenessEvent,
  type LivenessRecord,
  livenessStreamOf,
  type Recovery,
  type WorkReceipt,
} from "./liveness-record.ts";
import { isReceipted } from "./liveness-store.ts";
import { mintReceipt } from "./mint-receipt.ts";
import { findDeliveryObstacle } from "./observe-delivery.ts";
import { observePlan } from "./observe-run.ts";
import { readStanding } from "./read-standing.ts";
import { findLiveness, refuseIfFrozen } from "./register-run.ts";
import { hashSample, takeSnapshot } from "./sample-chain.ts";
import { isUnwatched } from "./unwatched.ts";

// A start that takes longer goes on by itself, and later ticks see how it went.
const LONGEST_START_MS = MINUTE;
// A runner beats once a second.
const NEXT_BEAT_MS = 1.5 * SECOND;

export interface LivenessSite extends WindowSite {
  /** Sees that a driver lives, which then starts the run. */
  startRun(): Promise<unknown>;
}

const ticks = new TickSerializer<LivenessRecord>();

/** Reads the five predicates, stores the sample and does the recovery that it calls for. A frozen record stays as it is. */
export function tickLiveness(site: LivenessSite): Promise<LivenessRecord> {
  const { window } = site;
  return ticks.run(tickLockFile(site.places, "liveness", window), async () => {
    const record = findLiveness(site, window);
    if (record.snapshot !== undefined) return record;

    // A runner that slept with the machine has an old heartbeat, although nothing is wrong with it.
    if (isUnwatched(record, site.now()) && isLocked(runLockFile(site.places, record.run)))
      await sleep(NEXT_BEAT_MS);
    if (isBeforeCeiling(site)) await mintNewReceipts(site, record);
    const sampled = site.journal.transaction(() => takeSample(site, window));
    const { recovery } = sampled;
    // An intent that a dead tick left is taken up too: a second runner only follows the first.
    if (recovery?.state === "intended" && sampled.snapshot === undefined && isOpen(site))
      await recover(site, recovery);
    return findLiveness(site, window);
  });
}

/** Mints a receipt for the artifact that a caller names. */
export async function advanceWork(
  site: WindowSite,
  record: LivenessRecord,
  reference: string,
): Promise<WorkReceipt> {
  refuseIfFrozen(record);
  if (!isOpen(site)) {
    const message = `Window ${record.window} is not admitted, or is past its ceiling.`;
    throw new InputError({ message, fix: "Run `pawl window status` to see where it stands." }, "refused");
  }
  return mintReceipt(site, record.window, await findArtifact(site, record, reference));
}

function isOpen(site: WindowSite): boolean {
  const { is } = readStanding(site.journal, site.window);
  return (is === "admitted" || is === "doubted") && isBeforeCeiling(site);
}

/** A window that has not started has no ceiling yet, and no work. */
function isBeforeCeiling({ journal, window, now }: WindowSite): boolean {
  return now() < (readStanding(journal, window).ceilingAt ?? 0);
}

async function mintNewReceipts(site: LivenessSite, record: LivenessRecord): Promise<void> {
  const { journal } = site;
  const artifacts = await listNewArtifacts(site, record);
  journal.transaction(() => {
    for (const artifact of artifacts) {
      if (!isReceipted(journal, record.window, artifact.digest)) mintReceipt(site, record.window, artifact);
    }
  });
}

function takeSample(site: LivenessSite, window: string): LivenessRecord {
  const before = findLiveness(site, window);
  const standing = readStanding(site.journal, window);
  const run = observePlan(site, before, standing);
  const obstacle = findDeliveryObstacle(site.journal, site.router, site.destinationsOf());
  const now = site.now();
  const { recovery, replenishes, ...decision } = decideLiveness(before, { standing, run, obstacle }, now);

  const numbered = { ...decision.sample, number: before.counts.samples + 1 };
  const sample = { ...numbered, hash: hashSample(before, before.sample?.hash, numbered, now) };
  const write = (event: LivenessEvent): unknown =>
    site.journal.append(livenessStreamOf(window), [event], now);
  write({ type: "liveness.sampled", sample });
  if (recovery !== undefined) write({ type: "liveness.recovering", recovery });
  if (replenishes) write({ type: "liveness.replenished" });
  if (isFinal(sample.state)) {
    const snapshot = takeSnapshot(findLiveness(site, window), sample, identifyMachine(site.places), now);
    write({ type: "liveness.frozen", snapshot });
  }
  for (const notice of listChangeNotices(before, sample)) tell(site, notice);
  return findLiveness(site, window);
}

async function recover(site: LivenessSite, intent: Recovery): Promise<void> {
  const recovery = await Promise.race([
    site.startRun(),
    sleep(LONGEST_START_MS, undefined, { ref: false }),
  ]).then(
    (): Recovery => ({ ...intent, state: "started" }),
    (error: unknown): Recovery => ({ ...intent, state: "refused", fault: oneLine(messageOf(error), 400) }),
  );
  site.journal.append<LivenessEvent>(
    livenessStreamOf(site.window),
    [{ type: "liveness.recovering", recovery }],
    site.now(),
  );
}
