import * as z from "zod";
import { describeCheck } from "../../core/contract.ts";
import type { EngineEvent } from "../../engine/state/events.ts";
import { readBatchChecks } from "../../engine/store/trail.ts";
import type { StoredEvent } from "../../journal/event.ts";
import type { Journal } from "../../journal/journal.ts";

export const checkView = z.object({
  /** Names it to `check.output`. */
  seq: z.number(),
  at: z.number(),
  command: z.string(),
  /** `task`: on its own work. `merge`: merged with the others'. `original-checks`: with the tests as they were. */
  purpose: z.string(),
  verdict: z.string(),
  tree: z.string(),
  exitCode: z.number().optional(),
  durationMs: z.number(),
  hasOutput: z.boolean(),
});

export type CheckView = z.output<typeof checkView>;

/** The checks of a task's work, alone and in each batch that it was part of, oldest first. */
export function viewChecks(journal: Journal, trail: StoredEvent<EngineEvent>[]): CheckView[] {
  return trail
    .flatMap((stored) => (stored.event.type === "batch.started" ? readBatchChecks(journal, stored) : stored))
    .flatMap(({ seq, at, event }) => {
      if (event.type !== "check.ran") return [];
      const { check, output, ...result } = event.evidence;
      const command = describeCheck(check);
      return { seq, at, command, purpose: event.purpose, ...result, hasOutput: output !== undefined };
    });
}
