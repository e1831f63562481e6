import { formatDuration, HOUR } from "../core/duration.ts";
import { answerCommand, type Gate } from "../gates/gate.ts";
import { listGates } from "../gates/gate-store.ts";
import type { Journal } from "../journal/journal.ts";
import type { Delivery, Notice } from "./notice.ts";
import { listAskings, readDelivery } from "./outbox-queries.ts";
import { deliveryIdOf, queueNotices } from "./queue-notices.ts";

const REMINDERS_AFTER_MS = [HOUR, 2 * HOUR, 3 * HOUR];
const ESCALATION_AFTER_MS = 24 * HOUR;

/** Asks a gate's question. `subject` names what waits, such as `Task 3`. */
export function noticeOfGate(scope: string, subject: string, gate: Gate): Notice {
  const lines = [`${subject} waits for you: ${gate.question}`, gate.fix, `Answer: ${answerCommand(gate)}`];
  return {
    key: `gate:${gate.id}`,
    scope,
    kind: "gate",
    gate: gate.id,
    text: lines.filter(Boolean).join("\n"),
  };
}

/** The latest reminder that is due. Those that nobody was there to send are not made up for. */
export function reminderOf(asking: Notice, waitedMs: number): Notice | undefined {
  const afterMs = [...REMINDERS_AFTER_MS, ESCALATION_AFTER_MS].findLast((each) => each <= waitedMs);
  if (afterMs === undefined) return undefined;
  const lead = afterMs === ESCALATION_AFTER_MS ? "Overdue, and the last reminder" : "Reminder";
  const text = `${lead}: unanswered for ${formatDuration(afterMs)}.\n${asking.text}`;
  return { ...asking, key: `${asking.key}:after:${afterMs}`, kind: "reminder", text };
}

/** The reminders that are due and not yet queued: of each open gate, to each destination that has had its question. */
export function listDueReminders(journal: Journal, now: number): Pick<Delivery, "id" | "notice" | "to">[] {
  const askings = listGates(journal, { all: false }).flatMap(({ id }) => listAskings(journal, id));
  return askings.flatMap(({ notice: asking, to, state, queuedAt }) => {
    const notice = state === "sent" ? reminderOf(asking, now - queuedAt) : undefined;
    if (notice === undefined) return [];
    const id = deliveryIdOf(notice, to);
    return readDelivery(journal, id) === undefined ? [{ id, notice, to }] : [];
  });
}

export function queueReminders(journal: Journal, now: number): void {
  for (const { notice, to } of listDueReminders(journal, now))
    queueNotices(journal, { destinations: [to] }, [notice], now);
}
