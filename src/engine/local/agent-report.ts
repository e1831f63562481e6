import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Workspace } from "../workspaces/workspace.ts";

const LARGEST_REPORT_BYTES = 256 * 1024;

// A field of the wrong type is dropped without the others.
const text = z
  .string()
  .trim()
  .min(1)
  .regex(/^[^\0]*$/)
  .optional()
  .catch(undefined);

const reportSchema = z.object({
  question: text,
  checkpoint: z.preprocess(
    (value) => (typeof value === "object" && value !== null ? JSON.stringify(value) : value),
    text,
  ),
  commitSubject: text,
  costUsd: z.number().nonnegative().optional().catch(undefined),
});

/** What an agent may tell Pawl. None of it is evidence. */
export type AgentReport = z.output<typeof reportSchema>;

export function reportFileOf({ scratch }: Workspace): string {
  return join(scratch, "report.json");
}

/** The report is optional, so one that cannot be read counts as none. */
export function readReport(workspace: Workspace): Partial<AgentReport> {
  const file = reportFileOf(workspace);
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > LARGEST_REPORT_BYTES) return {};
  try {
    return reportSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return {};
  }
}
