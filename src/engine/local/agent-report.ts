import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { oneLine } from "../../core/text.ts";
import type { AttemptOrder } from "../executor.ts";
import type { Workspace } from "../workspaces/workspace.ts";

const LARGEST_REPORT_BYTES = 256 * 1024;
const LONGEST_CHECKPOINT = 1000;
const CHECKPOINT_POLL_MS = 250;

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
  /** Whether the answer to the question is a secret. */
  secret: z.boolean().optional().catch(undefined),
  checkpoint: z.preprocess(
    (value) => (typeof value === "object" && value !== null ? JSON.stringify(value) : value),
    text,
  ),
  commitSubject: text,
  scanned: z.unknown().optional(),
  candidates: z.unknown().optional(),
  costUsd: z.number().nonnegative().optional().catch(undefined),
});

/** What an agent may tell Pawl. None of it is evidence. */
export type AgentReport = z.output<typeof reportSchema>;

export function reportFileOf({ scratch }: Workspace): string {
  return join(scratch, "report.json");
}

/** The report is optional, so one that cannot be read counts as none. */
export function readReport(workspace: Workspace): Partial<AgentReport> {
  try {
    return reportSchema.parse(JSON.parse(readAgentFile(reportFileOf(workspace), LARGEST_REPORT_BYTES)));
  } catch {
    return {};
  }
}

/** Empty unless it is a plain file within the limit. A link is never followed, as it could lead out of the sandbox. */
export function readAgentFile(file: string, limitBytes: number): string {
  try {
    const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(descriptor);
      return stats.isFile() && stats.size <= limitBytes ? readFileSync(descriptor, "utf8") : "";
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return "";
  }
}

export function checkpointOf({ checkpoint }: Partial<AgentReport>): string | undefined {
  return checkpoint && oneLine(checkpoint, LONGEST_CHECKPOINT);
}

/** Passes on the agent's checkpoints until the function that it returns is called. */
export function followCheckpoints(workspace: Workspace, order: AttemptOrder): () => void {
  // The file of an agent that holds a secret is masked only when that agent has ended.
  if (order.secret !== undefined) return () => {};
  const timer = setInterval(() => {
    // Until then, the file is an earlier attempt's.
    if (workspace.tenant !== order.folder) return;
    const checkpoint = checkpointOf(readReport(workspace));
    if (checkpoint !== undefined) order.onCheckpoint?.(checkpoint);
  }, CHECKPOINT_POLL_MS);
  return () => clearInterval(timer);
}
