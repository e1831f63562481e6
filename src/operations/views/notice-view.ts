import * as z from "zod";
import { type Delivery, NOTICE_KINDS, NOTICE_STATES } from "../../outbox/notice.ts";

const optional = z.string().optional();

export const noticeView = z.object({
  id: z.string(),
  scope: z.string(),
  kind: z.enum(NOTICE_KINDS),
  gate: optional,
  text: z.string(),
  to: z.object({
    channel: z.string(),
    target: optional,
    account: optional,
    messageId: optional,
    replyTo: optional,
  }),
  state: z.enum(NOTICE_STATES),
  queuedAt: z.number(),
  tries: z.number(),
  /** When the next try may be made. */
  dueAt: z.number().optional(),
  mayRepeat: z.boolean(),
  /** Why it has not been sent. */
  reason: optional,
  receipt: optional,
});

export type NoticeView = z.output<typeof noticeView>;

export function viewNotice({ notice, dueAt, ...delivery }: Delivery): NoticeView {
  const { scope, kind, gate, text } = notice;
  return { ...delivery, scope, kind, gate, text, dueAt: delivery.state === "pending" ? dueAt : undefined };
}
