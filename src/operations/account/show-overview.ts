import { basename } from "node:path";
import * as z from "zod";
import type { Session } from "../../app/session.ts";
import { durationSchema } from "../../config/duration-schema.ts";
import { DAY } from "../../core/duration.ts";
import { count } from "../../core/text.ts";
import { describeCost } from "../../core/usage.ts";
import { listRecentRuns, readRun, readTask } from "../../engine/store/run-queries.ts";
import { listLandings, sumSpending } from "../../engine/store/trail.ts";
import { defineOperation } from "../operation.ts";
import { type OverviewView, overviewView } from "../views/overview-view.ts";
import { viewRunDigest } from "../views/run-digest-view.ts";
import { findRunNeed, listGateNeeds } from "./list-needs.ts";
import { surveyStanding } from "./list-standing.ts";

const SHOWN = 30;

export const showOverview = defineOperation({
  name: "overview",
  summary: "Say what needs a person, what runs, what ended, what landed and what it cost.",
  authority: "anyone",
  readOnly: true,
  input: z.object({ since: durationSchema.optional() }),
  output: overviewView,
  async run({ since = DAY }, session) {
    const now = Date.now();
    const account = session.journal.snapshot(() => viewRuns(session, now - since));
    const { needs, underWay } = await surveyStanding(session);
    const overview = { ...account, needs: [...account.needs, ...needs], standing: underWay };
    return { ...overview, repository: basename(session.place.root), headline: writeHeadline(overview) };
  },
});

type Account = Omit<OverviewView, "repository" | "headline" | "standing">;

function viewRuns(session: Session, since: number): Account {
  const { journal } = session;
  const runs = listRecentRuns(journal, since).map((run) => ({ run, view: viewRunDigest(session, run) }));
  const ended = runs.filter(({ run }) => (run.endedAt ?? 0) >= since).map(({ view }) => view);
  const { costUsd, unpriced } = sumSpending(journal, since);
  return {
    since,
    needs: [
      ...listGateNeeds(session),
      ...runs.flatMap(({ run, view }) => findRunNeed(session, run, view) ?? []),
    ],
    running: runs.map(({ view }) => view).filter(({ outcome }) => outcome === "running"),
    ended: { count: ended.length, runs: ended.slice(0, SHOWN) },
    landed: viewLanded(session, since),
    cost: { costUsd: costUsd === 0 && unpriced > 0 ? null : costUsd, unpriced },
  };
}

function viewLanded({ journal }: Session, since: number): OverviewView["landed"] {
  const landings = listLandings(journal, since);
  const tasks = landings.slice(0, SHOWN).flatMap(({ run, task: id, at }) => {
    const task = readTask(journal, run, id);
    if (task?.commit === undefined) return [];
    const { title, commit, isUnverified: unverified } = task;
    return { run, id, title, commit, target: readRun(journal, run)?.target ?? "", at, unverified };
  });
  return { count: landings.length, tasks };
}

function writeHeadline({ needs, running, landed, cost }: Account): string {
  const verb = needs.length === 1 ? "needs" : "need";
  return [
    needs.length === 0 ? "Nothing needs you." : `${count(needs.length, "thing")} ${verb} you.`,
    `${count(landed.count, "task")} landed; cost ${describeCost(cost)}.`,
    ...(running.length > 0 ? [`${count(running.length, "run")} under way.`] : []),
  ].join(" ");
}
