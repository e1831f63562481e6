import * as z from "zod";
import { type DrainOrder, drainOutbox, rehearseDrain } from "../../app/notices/drain-outbox.ts";
import { openRouter } from "../../app/notices/notify.ts";
import { notifyOptions } from "../../app/options.ts";
import { openQueue, type Queue } from "../../app/queues/open-queue.ts";
import type { Session } from "../../app/session.ts";
import { durationSchema } from "../../config/duration-schema.ts";
import { loadConfig } from "../../config/load-config.ts";
import type { NoticeKind } from "../../outbox/notice.ts";
import { defineOperation, type Operation } from "../operation.ts";
import { queueChoice } from "../queues/queue-options.ts";
import { noticeView, viewNotice } from "../views/notice-view.ts";

const drainOptions = z.object({
  notifyCommand: notifyOptions.shape.notifyCommand,
  dryRun: z.boolean().default(false),
  retry: z.boolean().optional(),
  wait: durationSchema.optional(),
});

const queueDrainOptions = drainOptions.extend(queueChoice.shape);

const drainView = z.object({ dryRun: z.boolean(), notices: z.array(noticeView) });

export type DrainView = z.output<typeof drainView>;

export const outboxDrain = defineOperation({
  name: "outbox.drain",
  summary: "Deliver the notices that are due.",
  authority: "caller",
  input: drainOptions.extend({ scope: z.array(z.string()).optional() }),
  output: drainView,
  run: async ({ scope, ...options }, session) =>
    drain(session, { config: await loadConfig(session.place.root) }, { ...options, scopes: scope }),
});

export const terminalNotify = defineQueueDrain(
  "queue.terminal-notify",
  "Deliver a queue's notices of how tasks ended.",
  ["ending"],
);

export const humanInputNotify = defineQueueDrain(
  "queue.human-input-notify",
  "Deliver a queue's questions and reminders.",
  ["gate", "reminder"],
);

function defineQueueDrain(
  name: string,
  summary: string,
  kinds: NoticeKind[],
): Operation<z.output<typeof queueDrainOptions>, DrainView> {
  return defineOperation({
    name,
    summary,
    authority: "caller",
    input: queueDrainOptions,
    output: drainView,
    async run(options, session) {
      const queue = await openQueue(session, options);
      return drain(session, queue, { ...options, scopes: [`queue:${queue.name}`], kinds });
    },
  });
}

async function drain(
  session: Session,
  { config, file }: Pick<Queue, "config" | "file">,
  { dryRun, notifyCommand, ...order }: z.output<typeof drainOptions> & DrainOrder,
): Promise<DrainView> {
  const router = openRouter(session, config, notifyCommand, file);
  const deliveries = await (dryRun ? rehearseDrain : drainOutbox)(session, router, order);
  return { dryRun, notices: deliveries.map(viewNotice) };
}
