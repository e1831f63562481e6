import * as z from "zod";
import { PHASES } from "../../queues/evidence/progress.ts";
import { judgementView, queueTaskView } from "./queue-task-view.ts";

export const tickView = z.object({
  queue: z.string(),
  outcome: z.enum([...judgementView.shape.outcome.options, "idle", "busy"]),
  task: queueTaskView.optional(),
  progress: z.array(z.object({ task: z.string(), phase: z.enum(PHASES), line: z.string() })),
});

export type TickView = z.output<typeof tickView>;
