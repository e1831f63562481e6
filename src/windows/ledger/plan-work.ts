import { backOff, MINUTE } from "../../core/duration.ts";
import type { Assessment, Evaluation } from "./evaluate.ts";
import { deadlineOf, isForAgent, isForOperator, isStanding, performAt, recurs } from "./instances.ts";
import { isAtStartGate, isDischarged, isLive, tipOf, type WindowRecord } from "./window.ts";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5 * MINUTE;
const MOST_RECITALS = 3;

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
  const { waiver, proofs, dutyId, dueAt } = instance;
  if (waiver !== undefined || proofs.some(({ passed }) => passed) || !isReady(instance, evaluation))
    return false;
  if (!recurs(instance) || evaluation.facts.now <= deadlineOf(instance)) return true;
  return !evaluation.instances.some(
    (other) => other.dutyId === dutyId && other.dueAt > dueAt && performAt(other) <= evaluation.facts.now,
  );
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
  const errand = { instance, tip: treeFor(window, instance), isInterim: false };
  if (isWanted(instance, evaluation)) return isWorthATry(errand, facts.now) ? errand : undefined;

  const isWatched =
    isStanding(duty) && kind === "command" && isLive(window.state) && !isAtStartGate(window.state);
  const isUnchecked = instance.record.lastTry?.tip !== errand.tip || isUnsettled(instance);
  return isWatched && isUnchecked && instance.proofs.length === 0
    ? { ...errand, isInterim: true }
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
