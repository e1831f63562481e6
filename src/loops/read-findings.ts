import * as z from "zod";
import { text } from "../config/text-schema.ts";
import { oneLine } from "../core/text.ts";
import type { Breakage } from "./body.ts";

const MOST_CANDIDATES = 1000;

const time = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()])
  .transform((written) => Date.parse(written));

/** Many programs, and agents, write `null` for what they do not have. */
function dropNulls(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== null));
}

const candidate = z.preprocess(
  (value) => (typeof value === "string" ? { title: value } : dropNulls(value)),
  z.object({
    title: text,
    body: z.string().optional(),
    identity: text.optional(),
    evidenceAt: time.optional(),
  }),
);

const findingsSchema = z.strictObject({
  scanned: z
    .object({ what: text.transform((what) => oneLine(what)), seen: z.number().int().min(0) })
    .optional(),
  candidates: z.array(candidate).max(MOST_CANDIDATES).optional(),
  changed: text.optional(),
  question: text.optional(),
});

/** What a command or an agent says of its tick. None of it is evidence. */
export type Findings = z.output<typeof findingsSchema>;

/** A report that cannot be read may hold work, so it is never taken for an empty one. */
export function readFindings(report: unknown): Findings | Breakage {
  const { data, error } = findingsSchema.safeParse(dropNulls(report));
  if (error === undefined) return data;
  const flaws = error.issues.map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
  return explainBadReport(flaws[0] ?? "");
}

export function explainBadReport(flaw: string): Breakage {
  return {
    cause: "report",
    what: `Its report cannot be read (${oneLine(flaw)})`,
    attempted: "The loop did its work, but nothing that it found could be acted on.",
    fix: "Have it write its report as docs/loops.md describes.",
    evidence: [],
  };
}
