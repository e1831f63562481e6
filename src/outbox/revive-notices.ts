import type { Journal } from "../journal/journal.ts";
import { OUTBOX_STREAM, type OutboxEvent } from "./notice.ts";
import { listDeliveries, type Selection } from "./outbox-queries.ts";

/** Gives the failed notices a fresh set of tries. */
export function reviveNotices(journal: Journal, selection: Selection): void {
  journal.transaction(() => {
    const failed = listDeliveries(journal, ["failed"], selection);
    journal.append<OutboxEvent>(
      OUTBOX_STREAM,
      failed.map(({ id }) => ({ type: "notice.revived", id })),
    );
  });
}
