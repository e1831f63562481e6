import { existsSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE } from "../../core/duration.ts";
import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { formatIso } from "../../core/time.ts";
import { isLocked, type Lock, tryLock } from "../../journal/lock.ts";
import { saveIfPossible } from "../../process/files.ts";
import { readMode } from "../../windows/enforcement/enforce.ts";
import type { Evaluation } from "../../windows/ledger/evaluate.ts";
import { findNextMoment, listErrands, waitsForPerson } from "../../windows/ledger/plan-work.ts";
import { isLive } from "../../windows/ledger/window.ts";
import { watchAsDriver } from "../../windows/liveness/watch-run.ts";
import { betweenTicks, loadRecord } from "../../windows/site.ts";
import { announce } from "../../windows/speak-up.ts";
import { shortenWindow } from "../../windows/steer-window.ts";
import { tickWindow } from "../../windows/tick-window.ts";
import { launchDetached } from "../detached/start-detached.ts";
import type { Host } from "../host.ts";
import type { Session } from "../session.ts";
import {
  driverLockFile,
  type Heartbeat,
  heartbeatFile,
  pulseOf,
  readHeartbeat,
  readScheduler,
  standbyLockFile,
} from "./driver-state.ts";
import { ErrandPool } from "./errand-pool.ts";
import { type OpenSite, openSite } from "./open-site.ts";

// A timer does not count the time that a machine sleeps, so the wall clock is read this often.
const GLANCE_MS = 50;
// A busy run writes many events a second, and each would otherwise cost a tick.
const CALM_MS = 200;
// A driver that has lived this long is not one that dies at every start.
const LASTING_MS = 10 * MINUTE;

/** `waiting`: only a person can take the window further. */
export type Leaving = "ended" | "interrupted" | "waiting";

/** The one process that performs a window's long work, as a runner does a run's. Any other only follows it. */
export class WindowDriver {
  site: OpenSite;
  readonly #session: Session;
  readonly #host: Host;
  readonly #isByHand: boolean;
  readonly #errands = new ErrandPool();
  readonly #recent: OpenSite["recent"] = new Map();
  #lock: Lock | undefined;
  #fault: string | undefined;
  #isLeaving = false;
  #takeover = { at: 0, deaths: 0 };
  #launching: Promise<void> | undefined;

  /** `isByHand`: the operator's own command drives, in the foreground. */
  constructor(session: Session, site: OpenSite, host: Host, { isByHand = false } = {}) {
    this.#isByHand = isByHand;
    this.#session = session;
    this.site = site;
    this.#host = host;
  }

  /** Takes the window's lock, if it is free. A heartbeat that is found under it is a dead driver's. */
  claim(): boolean {
    if (this.#lock !== undefined) return true;
    const { places, window } = this.site;
    this.#lock = tryLock(driverLockFile(places, window));
    if (this.#lock === undefined) return false;
    const last = readHeartbeat(places, window);
    if (last !== undefined) this.#takeover = { at: Date.now(), deaths: (last.deaths ?? 0) + 1 };
    this.#beat();
    if (last !== undefined && isLive(loadRecord(this.site).state)) {
      const text = `lost its driver, last seen at ${formatIso(last.at)}. Another has taken over.`;
      announce(this.site, { kind: "failure", text });
    }
    return true;
  }

  /** Ticks and performs until the window ends. `onTick` is called after each tick. */
  async drive(interrupt: AbortSignal, mayLeave: boolean, onTick: () => void): Promise<Leaving> {
    const { journal, places } = this.site;
    // At once: a second Ctrl-C ends the process before it can leave, which the standby must not take for a death.
    interrupt.addEventListener("abort", () => this.#stopBeating());
    while (!interrupt.aborted) {
      if (!existsSync(places.journal))
        throw new Error("The journal was moved or deleted, so the driver has stopped.");
      const { seq } = journal.head();
      const startedAt = Date.now();
      const turn = await this.#takeTurn().catch((fault: unknown) => this.#complain(messageOf(fault)));
      onTick();
      const window = loadRecord(this.site);
      if (!isLive(window.state) || readMode(this.site, Date.now()) === "off") return "ended";
      if (mayLeave && turn?.isIdle && journal.head().seq === seq && waitsForPerson(turn.evaluation))
        return "waiting";

      const wakeAt = Math.min(
        startedAt + pulseOf(window),
        turn ? findNextMoment(turn.evaluation) : Number.POSITIVE_INFINITY,
      );
      const hasNews = (): boolean => Date.now() - startedAt >= CALM_MS && journal.head().seq !== seq;
      const isDue = (): boolean => Date.now() >= wakeAt || Date.now() < startedAt;
      do await sleep(GLANCE_MS);
      while (!interrupt.aborted && !this.#errands.hasNews && !isDue() && !hasNews());
    }
    return "interrupted";
  }

  /** Stops its errands, whose work is kept, and lets go. */
  async leave(reason: string): Promise<void> {
    await this.#errands.stopAll(reason);
    await this.#launching;
    this.#stopBeating();
    this.#lock?.release();
    this.#lock = undefined;
  }

  async #takeTurn(): Promise<{ evaluation: Evaluation; isIdle: boolean }> {
    const isOwner = this.claim();
    // As it is before the tick: an errand that ends meanwhile was evaluated as it stood before its result.
    const busy = this.#errands.duties;
    this.#errands.hasNews = false;
    const site = { ...(await openSite(this.#session, this.site.window)), recent: this.#recent };
    this.site = site;
    // After the machine has slept, its last heartbeat is old although nothing is wrong with it.
    if (isOwner && this.#fault === undefined) this.#beat();
    const evaluation = await tickWindow(site);
    if (site.configFault !== undefined) this.#complain(site.configFault);
    else this.#fault = undefined;
    const errands = listErrands(evaluation).filter(({ instance }) => !busy.includes(instance.dutyId));
    const isIdle = busy.length + errands.length === 0;
    if (!isOwner) return { evaluation, isIdle };

    this.#beat();
    if (isLive(evaluation.window.state)) this.#keepStandby();
    this.#errands.stopOverdue(site.now());
    const mayStartPlan = await watchAsDriver(site, this.#isByHand);
    const allowed = errands.filter(({ instance }) => mayStartPlan || instance.duty.binding.kind !== "plan");
    this.#errands.start({ session: this.#session, site, host: this.#host }, allowed);
    const isPlanOver = evaluation.instances.some(
      ({ duty, proofs }) => duty.binding.kind === "plan" && proofs.length > 0,
    );
    if (site.start.endsWithPlan && isPlanOver && isIdle)
      await betweenTicks(site, () => shortenWindow(site, "Its plan has ended."));
    return { evaluation, isIdle };
  }

  /** With no server, a second process watches this one, and this one watches it. */
  #keepStandby(): void {
    const { places, window } = this.site;
    if (this.#launching !== undefined || isLocked(standbyLockFile(places, window))) return;
    if (readScheduler(places, window, Date.now()) !== undefined) return;
    const order = { operation: "window.drive", input: { window, standby: true } };
    this.#launching = launchDetached(this.#session, order).then(
      () => {
        this.#launching = undefined;
      },
      (fault: unknown) => this.#complain(`Nothing watches its driver. ${messageOf(fault)}`),
    );
  }

  #stopBeating(): void {
    this.#isLeaving = true;
    if (this.#lock !== undefined) rmSync(heartbeatFile(this.site.places, this.site.window), { force: true });
  }

  #beat(): void {
    if (this.#isLeaving) return;
    const at = Date.now();
    const deaths = at - this.#takeover.at < LASTING_MS ? this.#takeover.deaths : 0;
    const beat: Heartbeat = { pid: process.pid, at, deaths };
    saveIfPossible(heartbeatFile(this.site.places, this.site.window), beat);
  }

  /** Once for each fault. The driver goes on, since the cause may pass. */
  #complain(fault: string): undefined {
    if (fault !== this.#fault)
      announce(this.site, { kind: "failure", text: `has a fault: ${oneLine(fault, 500)}` });
    this.#fault = fault;
    return undefined;
  }
}
