import { DAY, formatDuration, HOUR } from "../core/duration.ts";
import { answerCommand, type Gate } from "../gates/gate.ts";
import { listGates } from "../gates/gate-store.ts";
import type { Journal } from "../journal/journal.ts";
import type { Delivery, Notice } from "./notice.ts";
import { listAskings, readDelivery } from "./outbox-queries.ts";
import { deliveryIdOf, queueNotices } from "./queue-notices.ts";

const REMINDERS_AFTER_MS = [HOUR, 2 * HOUR, 3 * HOUR];
const ESCALATION_AFTER_MS = DAY;
const NUDGES_AFTER_MS = [...REMINDERS_AFTER_MS, ESCALATION_AFTER_MS];

type Reminder = Pick<Delivery, "id" | "notice" | "to">;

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
function reminderOf(asking: Notice, waitedMs: number): Notice | undefined {
  const afterMs = NUDGES_AFTER_MS.findLast((each) => each <= waitedMs);
  if (afterMs === undefined) return undefined;
  const lead = afterMs === ESCALATION_AFTER_MS ? "Overdue, and the last reminder" : "Reminder";
  const text = `${lead}: unanswered for ${formatDuration(afterMs)}.\n${asking.text}`;
  return { ...asking, key: `${asking.key}:after:${afterMs}`, kind: "reminder", text };
}

/** The reminders that are due and not yet queued: of each open gate, to each destination that has had its question. */
export function listDueReminders(journal: Journal, now: number): Reminder[] {
  return listAnswerable(journal).flatMap((asking) => findDueReminder(journal, asking, now) ?? []);
}

/** When the earliest reminder that is not yet queued fell due, or will. */
export function findNextReminderTime(journal: Journal, now: number): number | undefined {
  const times = listAnswerable(journal).flatMap((asking) => {
    const all = NUDGES_AFTER_MS.map((afterMs) => asking.queuedAt + afterMs);
    const isOwed = findDueReminder(journal, asking, now) !== undefined;
    return (isOwed ? all.findLast((at) => at <= now) : all.find((at) => at > now)) ?? [];
  });
  return times.length === 0 ? undefined : Math.min(...times);
}

/** The questions of open gates that have reached someone. */
function listAnswerable(journal: Journal): Delivery[] {
  const askings = listGates(journal, { all: false }).flatMap(({ id }) => listAskings(journal, id));
  return askings.filter(({ state }) => state === "sent");
}

function findDueReminder(
  journal: Journal,
  { notice: asking, to, queuedAt }: Delivery,
  now: number,
): Reminder | undefined {
  const notice = reminderOf(asking, now - queuedAt);
  if (notice === undefined) return undefined;
  const id = deliveryIdOf(notice, to);
  return readDelivery(journal, id) === undefined ? { id, notice, to } : undefined;
}

export function queueReminders(journal: Journal, now: number): void {
  for (const { notice, to } of listDueReminders(journal, now))
    queueNotices(journal, { destinations: [to] }, [notice], now);
}
