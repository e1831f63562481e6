import { formatDuration, MINUTE } from "../core/duration.ts";
import type { Problem } from "../core/errors.ts";
import { count } from "../core/text.ts";
import { cadenceOf } from "../schedules/slots.ts";
import type { FleetVerdict, Health } from "./health.ts";
import { type Loop, type Matter, MISS_REASONS } from "./loop.ts";
import { graceOf, isClockSetBack } from "./plan-slots.ts";

/** What the journal alone cannot say of a loop. */
export interface Sighting {
  now: number;
  /** Whether a process holds the loop's lock. */
  hasRunner: boolean;
  isSchedulerAlive: boolean;
  /** Whether `pawl tick` has run lately, as it does from cron. */
  isTicked?: boolean;
  /** Those of its matters that the operator has not answered. */
  waiting: Matter[];
  runbookProblem?: Problem;
}

export interface Diagnosis {
  health: Health;
  observed: string;
  remedy?: string;
}

type Symptom = (loop: Loop, sighting: Sighting) => Diagnosis | undefined;

// A tick that has run out of time still has to stop its agent and save the work.
const WIND_UP_MS = 5 * MINUTE;

/** Cron starts `pawl tick` once a minute at best, and that needs a moment. */
export const TICKED_WITHIN_MS = 1.5 * MINUTE;

const START_SCHEDULER =
  "Start `pawl serve`, keep it running with `pawl service install`, or run `pawl tick` from cron.";

const isDead: Symptom = ({ name, open }, { hasRunner }) =>
  open === undefined || hasRunner
    ? undefined
    : {
        health: "failing",
        observed: `The runner of tick ${open.tick} died.`,
        remedy: `Run \`pawl loop run ${name}\`, which records that and tries again.`,
      };

const isPaused: Symptom = ({ name, isPaused }) =>
  isPaused
    ? { health: "paused", observed: "It is paused.", remedy: `Run \`pawl loop resume ${name}\`.` }
    : undefined;

const hasFailed: Symptom = (loop, { waiting }) => {
  if (loop.last?.outcome !== "recovery-required") return undefined;
  const run = [...loop.recent, undefined].findIndex((outcome) => outcome !== "recovery-required");
  return {
    health: "failing",
    observed: run === 1 ? "Its last tick failed." : `Its last ${run} ticks failed.`,
    remedy: adviseRecovery(loop, waiting),
  };
};

function adviseRecovery({ name, isProven }: Loop, waiting: Matter[]): string {
  const run = `\`pawl loop run ${name}\``;
  if (!isProven) return `Restore what broke, then run ${run}; its schedule starts when that passes.`;
  const ref = waiting.findLast(({ kind }) => kind === "escalation")?.ref;
  if (ref === undefined)
    return `No escalation is open, so it tries again at its next slot; ${run} does so now.`;
  const act =
    ref.kind === "gate" ? `answer gate ${ref.id}` : `close ${ref.id}, which resumes it at its next slot,`;
  return `Restore what broke, then ${act} or run ${run}.`;
}

const isHung: Symptom = ({ open }, { now }) =>
  open === undefined || now - open.startedAt < open.timeoutMs + WIND_UP_MS
    ? undefined
    : {
        health: "stale",
        observed: `Tick ${open.tick} has run for ${formatDuration(now - open.startedAt)}, past its time limit.`,
        remedy: "End its runner. The next one records the tick and carries on.",
      };

const isOverdue: Symptom = (loop, { now, isSchedulerAlive, isTicked }) => {
  const { dueAt, open } = loop;
  if (dueAt === undefined || open !== undefined || dueAt > now) return undefined;
  if (now - dueAt <= graceOf(loop, now, isSchedulerAlive)) return undefined;
  if (isTicked && now - dueAt <= Math.min(TICKED_WITHIN_MS, cadenceOf(loop, now))) return undefined;
  return {
    health: "stale",
    observed: `It was due ${formatDuration(now - dueAt)} ago and has not run.`,
    remedy: isSchedulerAlive ? "The scheduler is alive but behind; run `pawl doctor`." : START_SCHEDULER,
  };
};

const hasLapsed: Symptom = ({ name, lapse, ticks }, { isSchedulerAlive }) => {
  if (lapse === undefined) return undefined;
  const observed = `It missed ${count(lapse.count, "slot")}, as ${MISS_REASONS[lapse.reason]}.`;
  if (lapse.reason === "overlap") {
    const remedy = `Give it more time with \`pawl loop cadence ${name} --every DURATION\`.`;
    return { health: "drifted", observed, remedy };
  }
  const remedy = isSchedulerAlive
    ? "This clears once it keeps its schedule again. If the machine was not off or asleep, raise `pawl serve --jobs`."
    : START_SCHEDULER;
  // Once a tick has followed the miss, the loop is running again, though not as registered.
  return { health: lapse.afterTick === ticks ? "stale" : "drifted", observed, remedy };
};

const isAhead: Symptom = (loop, { now }) =>
  isClockSetBack(loop, now)
    ? {
        health: "drifted",
        observed: "The clock was set back.",
        remedy: "Run `pawl tick`, which plans it afresh.",
      }
    : undefined;

const hasRunOut: Symptom = ({ name, isProven, dueAt }) =>
  isProven && dueAt === undefined
    ? {
        health: "drifted",
        observed: "It has no slot left.",
        remedy: `Run \`pawl loop cadence ${name} --cron PATTERN\`.`,
      }
    : undefined;

const hasBadRunbook: Symptom = (_loop, { runbookProblem }) =>
  runbookProblem && { health: "drifted", observed: runbookProblem.message, remedy: runbookProblem.fix };

const isUnproven: Symptom = ({ name, isProven, open }) =>
  isProven
    ? undefined
    : {
        health: "unproven",
        observed: `No manual tick has passed yet${open ? `; tick ${open.tick} is running` : ""}.`,
        remedy: `Run \`pawl loop run ${name}\`; its schedule starts when that passes.`,
      };

/** The first that shows decides. */
const SYMPTOMS = [
  isDead,
  isPaused,
  hasFailed,
  isHung,
  isOverdue,
  hasLapsed,
  isAhead,
  hasRunOut,
  hasBadRunbook,
  isUnproven,
];

export function judgeHealth(loop: Loop, sighting: Sighting): Diagnosis {
  for (const symptom of SYMPTOMS) {
    const diagnosis = symptom(loop, sighting);
    if (diagnosis !== undefined) return diagnosis;
  }
  const { now, isSchedulerAlive, isTicked } = sighting;
  const observed =
    loop.open === undefined
      ? `Its last tick ended ${formatDuration(now - (loop.last?.endedAt ?? now))} ago.`
      : `Tick ${loop.open.tick} is running.`;
  return { health: "healthy", observed, remedy: isSchedulerAlive || isTicked ? undefined : START_SCHEDULER };
}

function needsAttention(health: Health): boolean {
  return health === "failing" || health === "stale" || health === "drifted";
}

export function judgeFleet(healths: Health[]): FleetVerdict {
  if (healths.some(needsAttention)) return "attention-needed";
  return healths.every((health) => health === "healthy") ? "healthy" : "partial";
}
