import * as z from "zod";
import { listKnownQueues, openQueue } from "../../app/queues/open-queue.ts";
import type { Session } from "../../app/session.ts";
import { InputError } from "../../core/errors.ts";
import {
  type Classification,
  classifyMessage,
  INTENTS,
  type RoutingRules,
} from "../../queues/routing/classify-message.ts";
import { defineOperation } from "../operation.ts";
import { type RouteOptions, routeOptions } from "./queue-options.ts";
import { routingView } from "./routing-view.ts";

const routeView = routingView.partial().extend({
  intent: z.enum(INTENTS),
  scope: z.enum(["task", "project"]),
  queue: z.string().optional(),
});

export type RouteView = z.output<typeof routeView>;

export const queueRoute = defineOperation({
  name: "queue.route",
  summary: "Classify a chat message, and act on it if `route` is set.",
  // Anyone may classify. Acting asks for the operator itself.
  authority: "anyone",
  lasting: "work",
  input: routeOptions,
  output: routeView,
  async run(input, session, host): Promise<RouteView> {
    if (input.supersedeActive && input.amendActive) {
      const message = "--supersede-active and --amend-active contradict each other.";
      throw new InputError({ message, fix: "Pass one of them." });
    }
    const rules = await readRules(session, input);
    const reading = heedAmendFlag(classifyMessage(input.message, rules), input);
    const { intent, scope, queue } = reading;
    if (!input.route) return { intent, scope, queue };

    if (queue !== undefined && !rules.queues?.includes(queue)) {
      throw new InputError({
        message: `The message names the queue "${queue}", and there is none.`,
        fix: `Name one of ${rules.queues?.join(", ")}, or add it under \`queues\` in the config.`,
      });
    }
    const { actOnMessage } = await import("./act-on-message.ts");
    return { intent, scope, ...(await actOnMessage(session, input, reading, host)) };
  },
});

/** With `--amend-active`, a request needs no invocation. A question about the queue is no request. */
function heedAmendFlag(reading: Classification, { amendActive }: RouteOptions): Classification {
  const isRequest = reading.intent !== "status" && reading.request !== "";
  return amendActive && isRequest ? { ...reading, intent: "amend" } : reading;
}

async function readRules(session: Session, input: RouteOptions): Promise<RoutingRules> {
  if (!input.route && session.findPlace() === undefined) return {};
  const { name, config } = await openQueue(session, input);
  return { phrases: config.routing, queues: [...new Set([name, ...(await listKnownQueues(session))])] };
}
