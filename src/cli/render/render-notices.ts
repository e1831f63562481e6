import { count, indent, oneLine } from "../../core/text.ts";
import type { DrainView } from "../../operations/outbox/drain-outbox.ts";
import type { NoticeView } from "../../operations/views/notice-view.ts";
import { describeDestination } from "../../outbox/notice.ts";
import { table } from "./table.ts";

export function renderNotices(notices: NoticeView[]): string {
  if (notices.length === 0) return "No notice waits to be sent.";
  const rows = notices.map(({ id, state, kind, to, text, reason }) => [
    id,
    state,
    kind,
    oneLine(describeDestination(to)),
    reason === undefined ? oneLine(text, 80) : `${oneLine(text, 40)} (${reason})`,
  ]);
  return table([["NOTICE", "STATE", "KIND", "TO", "TEXT"], ...rows]);
}

export function renderDrain({ dryRun, notices }: DrainView): string {
  if (notices.length === 0) return renderNotices([]);
  if (dryRun) return [...notices.map(renderDraft), "Nothing was sent."].join("\n\n");

  const sent = notices.filter(({ state }) => state === "sent");
  const hasFailed = notices.some(({ state }) => state === "failed");
  const advice = hasFailed ? " Fix the cause of those that failed, then add --retry." : "";
  return `${renderNotices(notices)}\n\nSent ${sent.length} of ${count(notices.length, "notice")}.${advice}`;
}

function renderDraft({ kind, to, text, reason }: NoticeView): string {
  return [`To ${describeDestination(to)} (${kind}):`, indent(text), reason].filter(Boolean).join("\n");
}
