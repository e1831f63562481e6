import * as z from "zod";
import { usdSchema } from "../../config/amount-schemas.ts";
import { durationSchema } from "../../config/duration-schema.ts";
import { foldWord } from "../../config/fold-word.ts";
import { listOf } from "../../config/list-of.ts";
import { DAY, HOUR, MINUTE } from "../../core/duration.ts";
import { formatSpan } from "../../schedules/schedule.ts";
import { cadenceOf } from "../../schedules/slots.ts";
import type { BodySpec, Boundary, LoopSpec } from "../loop.ts";

/** What the runner enforces. */
export interface Values extends Boundary {
  maxItems: number;
  timeout: number;
  /** Failures in a row, after which the body waits for its escalation to be closed. */
  holdAfter: number | "never";
  retireAfter: number | "never";
}

const MOST_ITEMS = 100;
const LONGEST_TIMEOUT_MS = 7 * DAY;
const QUIET_SLOTS = 6;
const SHORTEST_QUIET_MS = 30 * DAY;

function orNever(schema: z.ZodType<number>, example: string): z.ZodType<number | "never"> {
  return z.preprocess(
    foldWord,
    z.union([z.literal("never"), schema], `expected never, or a value such as ${example}`),
  );
}

export const valuesSchema = z
  .strictObject({
    maxItems: z.preprocess(foldWord, z.coerce.number().int().min(1).max(MOST_ITEMS)),
    timeout: z.preprocess(foldWord, durationSchema).refine((ms) => ms <= LONGEST_TIMEOUT_MS, "it is over 7d"),
    budget: z.preprocess(foldWord, usdSchema),
    protect: listOf(z.string().trim().min(1)),
    approval: z.preprocess(foldWord, z.enum(["never", "landing", "always"])),
    holdAfter: orNever(z.coerce.number().int().min(1), "3"),
    retireAfter: orNever(durationSchema, "30d"),
  })
  .partial();

const DEFAULT_ITEMS: Record<BodySpec["kind"], number> = {
  command: 5,
  prompt: 5,
  plan: 10,
  queue: 1,
  intake: 1,
};

export function defaultValuesOf(
  { body, schedule }: Pick<LoopSpec, "body" | "schedule">,
  now: number,
): Values {
  const quietDays = Math.ceil((QUIET_SLOTS * cadenceOf({ schedule }, now)) / DAY);
  return {
    maxItems: DEFAULT_ITEMS[body.kind],
    timeout: body.kind === "command" ? 20 * MINUTE : 3 * HOUR,
    protect: [],
    approval: "never",
    holdAfter: 3,
    retireAfter: Math.max(SHORTEST_QUIET_MS, quietDays * DAY),
  };
}

/** As they are written in front matter. */
export function spellValues(values: Values): Record<string, string> {
  const { maxItems, timeout, budget, protect, approval, holdAfter, retireAfter } = values;
  return {
    maxItems: String(maxItems),
    timeout: formatSpan(timeout),
    ...(budget !== undefined && { budget: String(budget) }),
    ...(protect.length > 0 && { protect: JSON.stringify(protect) }),
    approval,
    holdAfter: String(holdAfter),
    retireAfter: retireAfter === "never" ? retireAfter : formatSpan(retireAfter),
  };
}

/** The values that are set, and that Pawl could not hold this body to. A bound is never for show. */
export function listUnenforceable({ kind }: BodySpec, { budget, protect, approval }: Values): string[] {
  const landsNothingItself = kind === "command" || kind === "queue";
  return [
    ...(kind === "command" && budget !== undefined ? ["budget"] : []),
    ...(landsNothingItself && protect.length > 0 ? ["protect"] : []),
    ...(landsNothingItself && approval === "landing" ? ["approval"] : []),
  ];
}
