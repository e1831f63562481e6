import * as z from "zod";
import type { Session } from "../../app/session.ts";
import type { RunRecord } from "../../engine/state/run-record.ts";
import { countTasks } from "../../engine/store/run-queries.ts";
import { runView, viewRun } from "./run-view.ts";
import { titleOfRun } from "./subject-view.ts";

/** A run in one row. Its `tasks` are only those that are at work. */
export const runDigestView = runView
  .unwrap()
  .extend({ title: z.string(), counts: z.record(z.string(), z.number()) });

export type RunDigestView = z.output<typeof runDigestView>;

export function viewRunDigest(session: Session, run: RunRecord): RunDigestView {
  const view = viewRun(session, run, { withTasks: false });
  return {
    ...view,
    title: titleOfRun(session.journal, run),
    counts: countTasks(session.journal, run.id),
    tasks: view.tasks.filter(({ state }) => state === "running" || state === "verifying"),
  };
}
