import * as z from "zod";
import { durationSchema } from "../../config/duration-schema.ts";
import { DAY, SECOND } from "../../core/duration.ts";
import { InputError } from "../../core/errors.ts";
import { resolveZone } from "../../core/time.ts";
import { DEFAULT_ADAPTIVE } from "../../schedules/adaptive.ts";
import { vetCron } from "../../schedules/cron.ts";
import type { Schedule } from "../../schedules/schedule.ts";

/** Safe as a file's name. */
export const loopName = z
  .string()
  .normalize("NFKC")
  .refine((name) => /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,59}$/u.test(name), {
    message: "it is not a loop's name",
    params: { fix: "Use up to 60 letters, digits, dots, - and _, starting with a letter or a digit." },
  });

export const loopChoice = z.object({ name: loopName });

const span = durationSchema.refine((ms) => ms >= SECOND / 10 && ms <= 366 * DAY, {
  message: "it is out of range",
  params: { fix: "Give a duration from 100ms to 366d." },
});

export const scheduleOptions = z.object({
  every: span.optional(),
  cron: z.string().normalize("NFKC").trim().min(1).max(200).optional(),
  zone: z.string().trim().min(1).max(100).optional(),
  adaptive: z.boolean().optional(),
  min: span.optional(),
  max: span.optional(),
  jitter: span.optional(),
});

type ScheduleOptions = z.output<typeof scheduleOptions>;

export function readSchedule(options: ScheduleOptions, now: number): Schedule {
  const { every, cron, adaptive, min, max, jitter } = options;
  if (cron === undefined && options.zone !== undefined) throw misuse("--zone belongs with --cron.");
  if (!adaptive && (min ?? max ?? jitter) !== undefined)
    throw misuse("--min, --max and --jitter belong with --adaptive.");
  if (cron !== undefined && (every !== undefined || adaptive))
    throw misuse("--cron goes with no other schedule.");

  if (adaptive) return readAdaptive(options);
  if (every !== undefined) return { kind: "interval", everyMs: every };
  if (cron === undefined) throw misuse("There is no schedule.");
  // Pinned, so that a service with another TZ keeps the same hours.
  const { zone = resolveZone() ?? "UTC" } = options;
  vetCron({ pattern: cron, zone }, now);
  return { kind: "cron", pattern: cron, zone };
}

/** A default gives way to whatever was asked for. */
function readAdaptive({ every, min, max, jitter = 0 }: ScheduleOptions): Schedule {
  const asked = [every, min, max].filter((each) => each !== undefined);
  const minMs = min ?? Math.min(DEFAULT_ADAPTIVE.minMs, ...asked);
  const maxMs = max ?? Math.max(DEFAULT_ADAPTIVE.maxMs, ...asked);
  const startMs = every ?? Math.min(maxMs, Math.max(minMs, DEFAULT_ADAPTIVE.startMs));
  if (minMs <= startMs && startMs <= maxMs)
    return { kind: "adaptive", startMs, minMs, maxMs, jitterMs: jitter };
  throw new InputError({
    message: "The bounds of the adaptive schedule contradict each other.",
    fix: "Keep --min at or below --every, and --every at or below --max.",
  });
}

function misuse(message: string): InputError {
  return new InputError({
    message,
    fix: 'Pass --every 1h, or --cron "0 6 * * *" with --zone, or --adaptive.',
  });
}
