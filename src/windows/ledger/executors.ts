import { formatDuration, MINUTE } from "../../core/duration.ts";
import { formatIso } from "../../core/time.ts";
import type { Duty } from "../charter/duty.ts";
import type { Instance } from "../charter/expand-duty.ts";
import type { ExecutionPath, Facts } from "./facts.ts";
import { deadlineOf, performAt } from "./instances.ts";

export const EXECUTOR_CLASSES = ["completed-one-shot", "future-phase", "pending-executable"] as const;
export type ExecutorClass = (typeof EXECUTOR_CLASSES)[number];

export const STALEST_HEARTBEAT_MS = MINUTE;

export const NO_DRIVER = "Nothing is driving the window. Run `pawl window drive`, or `pawl serve`.";

/** Derived, and never chosen. */
export function classifyExecutor(instance: Instance, isSatisfied: boolean, now: number): ExecutorClass {
  if (isSatisfied) return "completed-one-shot";
  return now < instance.eligibleAt ? "future-phase" : "pending-executable";
}

/** Why nothing would perform an unproved instance in time, if nothing would. */
export function findExecutorGap(instance: Instance, facts: Facts): string | undefined {
  const { now, driver, asked, retries } = facts;
  // An open gate needs only its answer.
  if (asked.includes(instance.id)) return undefined;
  const span = { from: Math.max(now, performAt(instance)), until: deadlineOf(instance) };
  const gap = findDutyGap(instance.duty, facts, span);
  if (gap !== undefined || now < instance.eligibleAt) return gap;

  if (driver !== undefined && now - driver.heartbeatAt > STALEST_HEARTBEAT_MS)
    return `The window's ${driver.name} has shown no life for ${formatDuration(now - driver.heartbeatAt)}.`;
  const retry = retries[instance.id];
  const isTooLate = retry !== undefined && (retry.at === null || retry.at > span.until);
  return isTooLate ? `The outbox will not send it in time: ${retry.reason}` : undefined;
}

/** The same for a duty as a whole, which is all there is of a trigger until it fires. One working path is enough. */
export function findDutyGap(
  duty: Duty,
  { driver, paths }: Facts,
  span: { from: number; until: number },
): string | undefined {
  const obstacles = (paths[duty.id] ?? []).map((path) => findObstacle(path, span));
  const isCutOff = obstacles.length > 0 && !obstacles.includes(undefined);
  const gaps = [isCutOff ? `${obstacles.join("; ")}.` : undefined, driver ? undefined : NO_DRIVER];
  return gaps.filter(Boolean).join(" ") || undefined;
}

function findObstacle(
  { name, obstacle, silences = [] }: ExecutionPath,
  span: { from: number; until: number },
): string | undefined {
  if (obstacle !== undefined) return `${name} ${obstacle}`;
  const silence = silences.find(({ from, until }) => from <= span.from && span.until < until);
  return silence && `${name} is in its quiet hours until ${formatIso(silence.until)}`;
}
