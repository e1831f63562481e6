import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { runLockFile } from "../config/places.ts";
import { MINUTE } from "../core/duration.ts";
import { InputError } from "../core/errors.ts";
import { readRun } from "../engine/store/run-queries.ts";
import { tryLock } from "../journal/lock.ts";
import { queueNotices } from "../outbox/queue-notices.ts";
import { TrackerUnreadable } from "../trackers/tracker.ts";
import type { Step } from "./decide-step.ts";
import type { PullDesk } from "./desk.ts";
import { decideFor, performStep } from "./perform-step.ts";
import { lookAt, pollPulls } from "./poll-pulls.ts";
import { isSameStanding, type Obstacle, type Pull, type Standing } from "./pull.ts";
import { findPull, recordPull } from "./pull-store.ts";
import { RemoteUnreachable } from "./remote-branch.ts";

const LONGEST_NAP_MS = 500;
const POLLS_TO_RETRY = 4;
const NEWS = {
  ready: "ending",
  merged: "ending",
  closed: "ending",
  stuck: "failure",
  waiting: "gate",
} as const;

/** Takes every step that needs no waiting. Returns false if another process has the run. */
export async function advancePull(desk: PullDesk, run: string): Promise<boolean> {
  const lock = tryLock(runLockFile(desk.remote.places, run));
  if (lock === undefined) return false;
  try {
    while (!desk.interrupt.aborted) {
      const pull = findPull(desk.journal, run);
      const decision = decideFor(desk, pull);
      if (decision.do === "rest") {
        const { state, summary, next } = decision;
        stand(desk, pull, { state, summary, next });
        break;
      }
      if (decision.do === "run") stand(desk, pull, describeRework(pull));
      await tryStep(desk, pull, decision);
      // A fault of the machine would stop the next run attempt too.
      const ending = decision.do === "run" ? readRun(desk.journal, run)?.ending : undefined;
      if (ending?.outcome === "interrupted" && !desk.interrupt.aborted)
        block(desk, run, {
          message: ending.summary,
          fix: `Fix that cause, then run \`pawl pr watch ${run}\`.`,
        });
    }
    return true;
  } finally {
    lock.release();
  }
}

async function tryStep(desk: PullDesk, pull: Pull, step: Step): Promise<void> {
  try {
    await performStep(desk, pull, step);
  } catch (error) {
    const obstacle = obstacleOf(desk, error);
    // News from GitHub lifts an obstacle, also when it came during the step.
    if (isDeepStrictEqual(findPull(desk.journal, pull.run).sighting, pull.sighting))
      block(desk, pull.run, obstacle);
  }
}

/** With `waits`, goes on until the pull request has ended or needs a person. */
export async function watchPull(desk: PullDesk, run: string, waits: boolean): Promise<Pull> {
  const { journal, interrupt, settings, now } = desk;
  const poller = { ...desk, places: desk.remote.places };
  const warned = new Set<string>();
  function tolerate(error: unknown): void {
    if (!isPassing(error)) throw error;
    if (!warned.has(error.message)) desk.notify(`warning: ${error.message}`);
    warned.add(error.message);
  }

  // Once, so that a command never acts on what an old poll saw.
  await lookAt(desk, findPull(desk.journal, run)).catch(tolerate);
  for (;;) {
    const isOurs = await advancePull(desk, run);
    const pull = findPull(desk.journal, run);
    const isAtRest = isOurs && pull.standing.state !== "checking";
    // An outage gets as long as CI does.
    const isOutage =
      pull.obstacle !== undefined && now() - (readRun(journal, run)?.endedAt ?? 0) >= settings.ciTimeout;
    if (isAtRest || isOutage || interrupt.aborted || !waits) return pull;
    await sleep(Math.min(settings.pollEvery, LONGEST_NAP_MS));
    await pollPulls(poller).catch(tolerate);
  }
}

/** Has a step that was refused tried again. */
export function unblockPull(desk: PullDesk, run: string): void {
  if (findPull(desk.journal, run).obstacle !== undefined) block(desk, run, undefined);
}

function block({ journal, now }: PullDesk, run: string, obstacle: Obstacle | undefined): void {
  recordPull(journal, run, { type: "pull.blocked", obstacle }, now());
}

function stand({ journal, now, notify }: PullDesk, pull: Pull, standing: Standing): void {
  if (isSameStanding(pull.standing, standing)) return;
  const { state, summary } = standing;
  journal.transaction(() => {
    recordPull(journal, pull.run, { type: "pull.stood", standing }, now());
    if (pull.notices === undefined || !isNews(state) || pull.number === undefined) return;
    const key = `pull:${pull.head?.commit}:${summary}`;
    const notice = {
      key,
      scope: pull.notices.scope,
      kind: NEWS[state],
      text: [summary, pull.url, state !== "ready" && standing.next].filter(Boolean).join("\n"),
    };
    queueNotices(journal, pull.notices.audience, [notice], now());
  });
  if (state !== "building" || pull.isReworking) notify(summary);
}

function isNews(state: string): state is keyof typeof NEWS {
  return state in NEWS;
}

function describeRework({ number, head, revised, base, run }: Pull): Standing {
  const why = revised.includes(head?.commit ?? "") ? "CI failed" : `${base} has moved`;
  const next = `If nothing is at work on it, run \`pawl pr watch ${run}\`.`;
  return { state: "building", summary: `Pull request #${number} is being revised, as ${why}.`, next };
}

function isPassing(error: unknown): error is TrackerUnreadable {
  return (
    error instanceof TrackerUnreadable && (error.fault === "unreachable" || error.fault === "rate-limit")
  );
}

function obstacleOf({ now, settings }: PullDesk, error: unknown): Obstacle {
  const soon = now() + Math.min(POLLS_TO_RETRY * settings.pollEvery, MINUTE);
  if (isPassing(error))
    return { message: error.message, fix: error.fix, retryAt: Math.max(error.retryAt ?? 0, soon) };
  if (error instanceof TrackerUnreadable) return { message: error.message, fix: error.fix };
  const [problem] = error instanceof InputError ? error.problems : [];
  if (problem === undefined) throw error;
  return { ...problem, retryAt: error instanceof RemoteUnreachable ? soon : undefined };
}
