import * as z from "zod";
import { runOptions } from "../../app/options.ts";
import type { Queue } from "../../app/queues/open-queue.ts";
import { queueNameSchema } from "../../config/queue-schema.ts";
import { text } from "../../config/text-schema.ts";
import { InputError } from "../../core/errors.ts";
import type { Origin } from "../../outbox/notice.ts";
import type { NewTask } from "../../queues/add-task.ts";
import { readChecks } from "../../queues/stored-commands.ts";

const LONGEST_MESSAGE = 100_000;

/** Not trimmed: it is kept as it was written. */
export const messageSchema = z
  .string()
  .max(LONGEST_MESSAGE)
  .refine((message) => message.trim() !== "", {
    message: "it is empty",
    params: { fix: "Say what is to be done." },
  });

export const limitSchema = z.coerce.number().int().min(1);
export const prioritySchema = z.coerce.number().int();

export const queueChoice = z.object({ queue: queueNameSchema.optional(), config: text.optional() });

export const taskChoice = queueChoice.extend({ taskId: text });

export const tickOptions = runOptions
  .omit({ plan: true, only: true, from: true, optional: true, jobs: true, hold: true, tick: true })
  .extend({
    ...queueChoice.shape,
    /** `true` stands for a bare `--notify`. */
    notify: z.union([z.literal(true), z.array(text)]).optional(),
  });

export type TickOptions = z.output<typeof tickOptions>;

export const requestOptions = z.object({
  message: messageSchema,
  title: text.optional(),
  priority: prioritySchema.optional(),
  check: z.array(text).optional(),
  file: z.array(text).optional(),
  report: z.boolean().optional(),
  sourceChannel: text.optional(),
  sourceTarget: text.optional(),
  sourceAccount: text.optional(),
  sourceMessageId: text.optional(),
  sourceReplyTo: text.optional(),
});

type RequestOptions = z.output<typeof requestOptions>;

export const routeOptions = tickOptions.extend({
  ...requestOptions.shape,
  // An empty message is ordinary chat.
  message: z.string().max(LONGEST_MESSAGE),
  route: z.boolean().optional(),
  confirmExecute: z.boolean().optional(),
  supersedeActive: z.boolean().optional(),
  amendActive: z.boolean().optional(),
  asTask: z.boolean().optional(),
  local: z.boolean().optional(),
});

export type RouteOptions = z.output<typeof routeOptions>;

export function readRequest(options: RequestOptions, queue: Queue): NewTask {
  const { message, title, priority, check, file, report } = options;
  const product = report ? "report" : "change";
  return {
    queue: queue.name,
    message,
    title,
    priority,
    checks: readChecks(check),
    files: file,
    product,
    needsApproval: queue.config.approval,
    flags: { config: queue.file },
  };
}

/** Undefined when no source flag is given. */
export function readOrigin(options: RequestOptions): Origin | undefined {
  const { sourceChannel, sourceTarget, sourceAccount, sourceMessageId, sourceReplyTo } = options;
  const isGiven = sourceChannel ?? sourceTarget ?? sourceAccount ?? sourceMessageId ?? sourceReplyTo;
  return isGiven === undefined ? undefined : requireOrigin(options);
}

/** Fails closed: work whose news could not find its way back is not taken. */
export function requireOrigin(options: RequestOptions): Origin {
  const {
    sourceChannel: channel,
    sourceTarget: target,
    sourceAccount: account,
    sourceMessageId: messageId,
  } = options;
  if (channel && target && account && messageId)
    return { channel, target, account, messageId, replyTo: options.sourceReplyTo };

  const flags = Object.entries({ channel, target, account, "message-id": messageId });
  const missing = flags.flatMap(([name, value]) => (value === undefined ? `--source-${name}` : []));
  throw new InputError({
    message: `The message has no ${missing.join(", ")}, so no answer could reach its conversation. Nothing was queued.`,
    fix: "Pass all four. If no answer needs sending, pass none, and use `pawl queue route --local` or `pawl queue add`.",
  });
}
