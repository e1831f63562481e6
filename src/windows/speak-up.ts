import { formatIso } from "../core/time.ts";
import type { Destination, Notice } from "../outbox/notice.ts";
import { queueNotices } from "../outbox/queue-notices.ts";
import { listTroubles } from "./duties/write-report.ts";
import type { Step } from "./ledger/advance.ts";
import type { Assessment, Evaluation } from "./ledger/evaluate.ts";
import { NO_DRIVER } from "./ledger/executors.ts";
import { periodOf } from "./ledger/period.ts";
import {
  type InstanceRecord,
  isClosed,
  isTroubled,
  NO_RECORD,
  scopeOf,
  type Window,
} from "./ledger/window.ts";
import type { WindowSite } from "./site.ts";
import { logOf } from "./window-log.ts";

type News = Pick<Notice, "kind" | "text">;

/** Queues a notice. The window's own log gets every one, so that none is lost with a sink. */
export function tell(
  site: WindowSite,
  notice: Notice,
  destinations: Destination[] = site.destinationsOf(),
): void {
  queueNotices(site.journal, { destinations: [...destinations, logOf(site.window)] }, [notice], site.now());
}

/** Call it in the transaction of the events that it tells of. */
export function announce(site: WindowSite, { kind, text }: News): void {
  const key = `news:${site.journal.head().hash}`;
  tell(site, { key, scope: scopeOf(site.window), kind, text: `Window ${site.window} ${text}` });
}

/** What a person who is not watching must hear of a step. `before` is the window as it was. */
export function listNews(before: Window, { events, evaluation }: Step): News[] {
  const { window, instances, facts } = evaluation;
  const changed = new Set(
    events.flatMap((event) => (event.type === "duty.assessed" ? event.changes.map(({ id }) => id) : [])),
  );
  const assessed = instances.filter(({ id }) => changed.has(id));
  const worse = assessed.filter((each) => isWorse(before.records[each.id] ?? NO_RECORD, each));
  const better = assessed.filter((each) => isMended(before.records[each.id] ?? NO_RECORD, each));
  const troubles = [
    ...listTroubles(worse.filter(({ reason }) => reason !== NO_DRIVER)),
    ...listNewObjections(before, evaluation),
    ...(worse.some(({ reason }) => reason === NO_DRIVER)
      ? [`- Its duties are open-unexecuted. ${NO_DRIVER}`]
      : []),
    ...window.stale
      .filter((path) => !before.stale.includes(path))
      .map((path) => `- ${path} has changed. Restore it, or run \`pawl window compile\`.`),
  ];

  const news: News[] = [];
  if (before.startedAt === undefined && window.startedAt !== undefined) {
    const end = formatIso(periodOf(window, facts.now).endsAt);
    news.push({ kind: "status", text: `started, on ${window.target}. Its period ends at ${end}.` });
  }
  if (troubles.length > 0) news.push({ kind: "failure", text: ["needs attention:", ...troubles].join("\n") });
  if (better.length > 0)
    news.push({ kind: "status", text: ["is mended:", ...listTroubles(better)].join("\n") });
  if (isClosed(window.state) && !isClosed(before.state))
    news.push({ kind: "ending", text: `ended ${window.state}. ${window.summary}` });
  return news;
}

/** A retry that meets the same fault is no news. */
function isWorse({ block }: InstanceRecord, { status, reason }: Assessment): boolean {
  return isTroubled(status) && !(status === "blocked" && reason === block);
}

/** Nor is the start of a retry: only its proof says that the fault has passed. */
function isMended(was: InstanceRecord, { status }: Assessment): boolean {
  return was.block === undefined ? isTroubled(was.status) && status === "pending" : status === "satisfied";
}

/** What admission objects to that is new, and that no instance's status has told of. */
function listNewObjections(before: Window, { window, instances }: Evaluation): string[] {
  const known = new Set(before.admission?.objections.map(({ message }) => message));
  const told = new Set(instances.flatMap(({ dutyId, record }) => (isTroubled(record.status) ? dutyId : [])));
  if (window.admission?.digest === before.admission?.digest) return [];
  return (window.admission?.objections ?? [])
    .filter(
      ({ code, instance = "" }) => code === "admission" || (code === "unexecuted" && !told.has(instance)),
    )
    .flatMap(({ message }) => (known.has(message) ? [] : `- ${message}`));
}
