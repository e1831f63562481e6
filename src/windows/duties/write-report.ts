import { formatDuration } from "../../core/duration.ts";
import { shortCommit } from "../../core/names.ts";
import { count, listSome } from "../../core/text.ts";
import { formatUsd } from "../../core/usage.ts";
import { tallyOf } from "../../engine/decide/account.ts";
import { loadRun } from "../../engine/store/run-queries.ts";
import { describeStanding } from "../ledger/census.ts";
import type { Assessment, Evaluation } from "../ledger/evaluate.ts";
import { closesAt } from "../ledger/period.ts";
import { isTroubled, tipOf } from "../ledger/window.ts";
import { findOpenGate, runOf } from "../observe/observe-window.ts";
import type { WindowSite } from "../site.ts";

const MOST_TROUBLES = 5;

/** Where the window stands, from the journal and git alone. `report` is the instance that asks for it. */
export function writeReport(site: WindowSite, evaluation: Evaluation, report?: Assessment): string {
  const { window, facts, instances } = evaluation;
  const since = report?.phase === "cadence" ? report.eligibleAt : 0;
  const landed = window.occurrences.filter(({ event, at }) => event === "landing" && at >= since);
  const tasks =
    landed.length === 0
      ? "nothing"
      : `task ${listSome(
          landed.map(({ task }) => task),
          12,
        )}`;
  const proved = instances.filter(({ status }) => status === "satisfied").length;
  const waived = instances.filter(({ waiver, status }) => waiver !== undefined && status !== "satisfied");
  const gates = instances.flatMap((each) => findOpenGate(site, window, each, each.record.lastTry) ?? []);
  return [
    `${report ? "Report on window" : "Window"} ${window.id} (${window.charter.settings.title}): ${describeProgress(evaluation)}.`,
    ...describePlan(site, evaluation),
    `Landed${since > 0 ? " in this interval" : ""}: ${tasks}. ${window.target} is at ${shortCommit(tipOf(window))}.`,
    `Duties: ${proved} of ${count(instances.length, "instance")} proved so far.`,
    ...listTroubles([...instances.filter(({ status }) => isTroubled(status)), ...waived]),
    ...facts.stale.map((path) => `- ${path} has changed since it was compiled.`),
    ...(gates.length > 0 ? [`Waiting for you at gate ${gates.join(", ")}.`] : []),
  ].join("\n");
}

function describeProgress({ window, facts: { now } }: Evaluation): string {
  if (window.startedAt === undefined) return "not started";
  const left = closesAt(window, now) - now;
  const rest =
    left > 0
      ? `${formatDuration(left)} to go`
      : `its period ${window.shortenedAt ? "was cut short" : "is over"}`;
  return `${formatDuration(now - window.startedAt)} in, ${rest}`;
}

function describePlan(site: WindowSite, { window, instances }: Evaluation): string[] {
  const plan = instances.find(({ duty }) => duty.binding.kind === "plan");
  if (plan === undefined) return [];
  const id = plan.record.tries > 0 ? runOf(site, window, plan) : undefined;
  const saved = id === undefined ? undefined : loadRun(site.journal, id);
  if (saved === undefined) return [`Plan: ${plan.proofs.at(-1)?.summary ?? "not started."}`];
  const { run, tasks } = saved;
  const standing = run.ending ? `${run.ending.outcome}. ${run.ending.summary}` : tallyOf(run, tasks);
  const spent = run.spend.costUsd ? ` It has cost ${formatUsd(run.spend.costUsd)}.` : "";
  return [`Plan: ${standing}${spent}`];
}

/** A line for each duty and status, however many instances share them. */
export function listTroubles(instances: Assessment[]): string[] {
  const groups = new Map<string, { first: Assessment; size: number }>();
  for (const instance of instances) {
    const key = `${instance.dutyId} ${instance.status}`;
    const { first = instance, size = 0 } = groups.get(key) ?? {};
    groups.set(key, { first, size: size + 1 });
  }
  const lines = [...groups.values()].map(
    ({ first, size }) => `- ${describeStanding(first)}${size > 1 ? ` (${size} instances)` : ""}`,
  );
  const more = lines.length - MOST_TROUBLES;
  return more > 0 ? [...lines.slice(0, MOST_TROUBLES), `- And ${more} more.`] : lines;
}
