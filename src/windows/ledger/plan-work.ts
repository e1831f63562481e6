import { backOff, MINUTE } from "../../core/duration.ts";
import type { Assessment, Evaluation } from "./evaluate.ts";
import { deadlineOf, isForAgent, isForOperator, isStanding, performAt, recurs } from "./instances.ts";
import { isAtStartGate, isDischarged, isLive, tipOf, type WindowRecord } from "./window.ts";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5 * MINUTE;
const MOST_RECITALS = 3;

const latestBegun = new WeakMap<Evaluation, Map<string, number>>();

/** Work that needs a driver: a command, the plan, or a task for the agent. */
export interface Errand {
  instance: Assessment;
  /** The commit to work on. */
  tip: string;
  /** A check of an invariant before the window's end, where only a failure is news. */
  isInterim: boolean;
}

/** Whether the time has come to perform an instance, and what must come before it is done. */
export function isReady(instance: Assessment, evaluation: Evaluation): boolean {
  const { window, facts } = evaluation;
  const { phase, duty, dueAt, graceMs } = instance;
  if (!isLive(window.state) || facts.now < performAt(instance)) return false;
  if (phase === "pre-start") return true;
  if (isAtStartGate(window.state)) return false;
  if (phase === "post-live") return window.state === "delivered_pending_post_live";
  if (phase !== "close" && !isStanding(duty)) return true;

  const earlier = evaluation.instances.filter(
    (other) => other.phase !== "post-live" && rankOf(other) < rankOf(instance),
  );
  // The operator is asked last, about a window that could then close.
  if (isForOperator(duty))
    return facts.stale.length === 0 && earlier.every(({ status }) => isDischarged(status));
  // Waiting for others must not be what makes it late.
  return facts.now >= dueAt + graceMs / 2 || earlier.every(({ status }) => status !== "pending");
}

/** The order at close: work that lands, then checks of the final tree, then the report of both, then the operator. */
function rankOf({ duty, phase }: Assessment): number {
  if (phase !== "close" && !isStanding(duty)) return 0;
  if (isForOperator(duty)) return 4;
  if (duty.binding.kind === "report") return 3;
  return isForAgent(duty) ? 1 : 2;
}

/**
 * Whether an instance is still worth performing. One that is late is performed all the same, and recorded as late.
 * But of the intervals that passed while nothing ran, only the latest is made up for.
 */
export function isWanted(instance: Assessment, evaluation: Evaluation): boolean {
  const { waiver, proofs } = instance;
  if (waiver !== undefined || proofs.some(({ passed }) => passed) || !isReady(instance, evaluation))
    return false;
  return !isPassedOver(instance, evaluation);
}

/** Whether it is an interval that was missed, and the time has come for a later one. */
export function isPassedOver(instance: Assessment, evaluation: Evaluation): boolean {
  if (!recurs(instance) || evaluation.facts.now <= deadlineOf(instance)) return false;
  return instance.dueAt < (findLatestBegun(evaluation).get(instance.dutyId) ?? 0);
}

/** By duty: the due time of the latest instance whose time has come. Each of thousands of misses asks for it. */
function findLatestBegun(evaluation: Evaluation): Map<string, number> {
  const known = latestBegun.get(evaluation);
  if (known !== undefined) return known;
  const begun = evaluation.instances.filter((each) => performAt(each) <= evaluation.facts.now);
  const latest = new Map(begun.map(({ dutyId, dueAt }) => [dutyId, dueAt]));
  latestBegun.set(evaluation, latest);
  return latest;
}

/** The errands to start now, one of each duty at most. */
export function listErrands(evaluation: Evaluation): Errand[] {
  const errands = new Map<string, Errand>();
  for (const instance of evaluation.instances) {
    const errand = errands.has(instance.dutyId) ? undefined : findErrand(instance, evaluation);
    if (errand !== undefined) errands.set(instance.dutyId, errand);
  }
  return [...errands.values()];
}

function findErrand(instance: Assessment, evaluation: Evaluation): Errand | undefined {
  const { window, facts } = evaluation;
  const { duty, id } = instance;
  const { kind } = duty.binding;
  if (kind !== "command" && kind !== "plan" && !isForAgent(duty)) return undefined;
  if (facts.asked.includes(id) || facts.now < retryTimeOf(instance)) return undefined;
  if (isWanted(instance, evaluation)) {
    const errand = { instance, tip: treeFor(window, instance), isInterim: false };
    return isWorthATry(errand, facts.now) ? errand : undefined;
  }

  const tip = tipOf(window);
  const isWatched =
    isStanding(duty) && kind === "command" && isLive(window.state) && !isAtStartGate(window.state);
  const isUnchecked = instance.record.lastTry?.tip !== tip || isUnsettled(instance);
  return isWatched && isUnchecked && instance.proofs.length === 0
    ? { instance, tip, isInterim: true }
    : undefined;
}

function isWorthATry({ instance, tip }: Errand, now: number): boolean {
  const { duty, proofs, record } = instance;
  const { kind } = duty.binding;
  const isInTime = now <= deadlineOf(instance);
  // The window is bounded, and so is what it spends on an agent.
  if (!isInTime && (kind === "plan" || isForAgent(duty))) return false;
  if (proofs.length === 0) return true;
  if (isStanding(duty) || !isInTime) return false;
  if (hasTriesLeft(instance)) return true;
  // The same command on the same tree would only fail again.
  return kind === "command" && (record.lastTry?.tip !== tip || isUnsettled(instance));
}

/** A wrong recital is asked for again. Other work has had the engine's repairs already. */
export function hasTriesLeft({ duty, proofs }: Assessment): boolean {
  return duty.binding.kind === "recital" && proofs.length < MOST_RECITALS;
}

/** The commit that an instance is about: the one that its landing left, else the target's latest. */
export function treeFor(window: WindowRecord, { id, dutyId }: Assessment): string {
  return window.occurrences.find(({ key }) => id === `${dutyId}@${key}`)?.tip ?? tipOf(window);
}

/** Its last try was cut short, or could not be made. */
function isUnsettled({ record: { lastTry } }: Assessment): boolean {
  return lastTry !== undefined && (lastTry.endedAt === undefined || lastTry.fault !== undefined);
}

function retryTimeOf(instance: Assessment): number {
  const { lastTry, tries } = instance.record;
  if (lastTry === undefined || !isUnsettled(instance)) return 0;
  return (lastTry.endedAt ?? lastTry.at) + backOff(tries, FIRST_RETRY_MS, LONGEST_RETRY_MS);
}

/** The next moment at which the clock alone changes something. */
export function findNextMoment({ instances, facts: { now } }: Evaluation): number {
  const moments = instances
    .filter(({ status }) => !isDischarged(status))
    .flatMap((instance) => [
      performAt(instance),
      instance.dueAt + instance.graceMs / 2,
      deadlineOf(instance) + 1,
      retryTimeOf(instance),
    ]);
  return moments.reduce(
    (next, moment) => (moment > now ? Math.min(next, moment) : next),
    Number.POSITIVE_INFINITY,
  );
}

/** Whether the window can get no further without a person: at one of its gates, or with its plan stuck. */
export function waitsForPerson(evaluation: Evaluation): boolean {
  const { window, facts, instances } = evaluation;
  const isStuck = ({ id, status }: Assessment): boolean => facts.asked.includes(id) || status === "blocked";
  if (window.state.startsWith("active_"))
    return instances.some((instance) => instance.duty.binding.kind === "plan" && isStuck(instance));
  return !instances.some(
    (instance) =>
      instance.status === "pending" &&
      !isForOperator(instance.duty) &&
      !isStuck(instance) &&
      isReady(instance, evaluation),
  );
}
