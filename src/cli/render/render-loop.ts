import { formatDuration } from "../../core/duration.ts";
import { describeProblem } from "../../core/errors.ts";
import { count, indent } from "../../core/text.ts";
import { formatTime } from "../../core/time.ts";
import type {
  FleetView,
  LoopHistoryView,
  LoopTickView,
  LoopView,
  RunbookView,
} from "../../operations/views/loop-view.ts";
import { table } from "./table.ts";

/** A ticket's state gets a line of its own, as it is no outcome. */
export function renderTick({ outcome, summary, refs }: LoopTickView): string {
  const states = refs.flatMap(({ kind, id, state, url }) =>
    state === undefined ? [] : [`  ${kind} ${id}: ${state}${url ? ` ${url}` : ""}`],
  );
  return [`${outcome}: ${summary}`, ...states].join("\n");
}

export function renderLoop(loop: LoopView): string {
  const { name, health, expected, observed, runbook, last, recent, missed, matters, remedy } = loop;
  const rows = [
    ["expected", expected],
    ["observed", observed],
    ["runbook", runbook],
    ["last", last?.summary],
    ["recent", recent.join(", ")],
    ["missed", missed > 0 && `${count(missed, "slot")} in all`],
    ...matters.map(({ kind, what, ref }) => [kind, `${ref?.id ?? "not filed yet"}: ${what}`]),
    ["remedy", remedy],
  ];
  const shown = rows.flatMap(([label, value]) => (label && value ? [[label, value]] : []));
  return `${name}: ${health}\n${indent(table(shown), "  ")}`;
}

export function renderFleet({ verdict, summary, loops }: FleetView): string {
  return [`${verdict}: ${summary}`, ...loops.map(renderLoop)].join("\n\n");
}

export function renderHistory({ loop, ticks, misses }: LoopHistoryView): string {
  const entries = [
    ...ticks.map(({ tick, startedAt, endedAt, outcome, summary }) => ({
      at: startedAt,
      cells: [String(tick), formatDuration(endedAt - startedAt), outcome, summary],
    })),
    ...misses.map((miss) => ({
      at: miss.first,
      cells: [
        "",
        "",
        "missed",
        `${count(miss.count, "slot")} up to ${formatTime(miss.last)}: ${miss.reason}.`,
      ],
    })),
  ];
  if (entries.length === 0) return `The loop ${loop} has had no tick.`;
  const rows = entries
    .toSorted((left, right) => right.at - left.at)
    .map(({ at, cells }) => [formatTime(at), ...cells]);
  return table([["TIME", "TICK", "TOOK", "OUTCOME", "SUMMARY"], ...rows]);
}

export function renderRunbook({ file, values, problems }: RunbookView): string {
  const findings = problems.map((problem) => describeProblem({ ...problem, file }));
  const verdict = problems.length === 0 ? `${file} is sound.` : findings.join("\n");
  return [verdict, table(Object.entries(values))].filter(Boolean).join("\n\n");
}
