import * as z from "zod";
import { queueTaskView } from "../views/queue-task-view.ts";
import { tickView } from "../views/tick-view.ts";
import { statusView } from "./inspect-queue.ts";

/** What was done about a message. */
export const routingView = z.object({
  queue: z.string(),
  action: z.enum(["none", "reported", "repeated", "enqueued", "amended", "executed", "continued"]),
  task: queueTaskView.optional(),
  tick: tickView.optional(),
  status: statusView.optional(),
});

export type RoutingView = z.output<typeof routingView>;
