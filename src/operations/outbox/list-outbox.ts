import * as z from "zod";
import { NOTICE_STATES } from "../../outbox/notice.ts";
import { listDeliveries, UNSENT } from "../../outbox/outbox-queries.ts";
import { defineOperation } from "../operation.ts";
import { noticeView, viewNotice } from "../views/notice-view.ts";

export const listOutbox = defineOperation({
  name: "outbox.list",
  summary: "List notices and the state of their delivery.",
  authority: "anyone",
  readOnly: true,
  input: z.object({
    all: z.boolean().default(false),
    scope: z.array(z.string()).optional(),
    limit: z.coerce.number().int().positive().default(100),
  }),
  output: z.object({ notices: z.array(noticeView) }),
  run: ({ all, scope, limit }, { journal }) => ({
    notices: listDeliveries(
      journal,
      all ? NOTICE_STATES : [...UNSENT, "failed"],
      { scopes: scope },
      limit,
    ).map(viewNotice),
  }),
});
