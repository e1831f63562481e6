import * as z from "zod";
import { surveyWorkers } from "../../app/workers/survey-workers.ts";
import { findRun, listRuns } from "../../engine/store/run-queries.ts";
import type { Introduction } from "../../remote/protocol.ts";
import { defineOperation } from "../operation.ts";
import { runView, viewRun } from "../views/run-view.ts";

const RECENT_RUNS = 10;

const workerView: z.ZodType<Introduction> = z.lazy(() => {
  const names = z.array(z.string());
  return z.object({ name: z.string(), jobs: z.number(), labels: names, agents: names, tasks: names });
});

export const showStatus = defineOperation({
  name: "status",
  summary: "Show runs and their tasks, newest first.",
  authority: "anyone",
  readOnly: true,
  input: z.object({
    run: z.string().optional(),
    all: z.boolean().optional(),
    newestTasksOnly: z.boolean().optional(),
    /** Also ask Temporal who serves, which takes seconds when a worker has just gone. */
    workers: z.boolean().optional(),
  }),
  output: z.lazy(() =>
    z.object({
      runs: z.array(runView),
      workers: z.array(workerView).optional(),
      workersNote: z.string().optional(),
    }),
  ),
  async run({ run, all, newestTasksOnly, workers }, session) {
    const { journal } = session;
    // One read transaction, so that a run and its tasks are from the same moment.
    const read = journal.database.transaction(() => {
      const runs =
        run === undefined ? listRuns(journal, all ? undefined : RECENT_RUNS) : [findRun(journal, run)];
      return {
        runs: runs.map((each, index) =>
          viewRun(session, each, { withTasks: index === 0 || !newestTasksOnly }),
        ),
      };
    });
    const { runs } = read.deferred();
    return { runs, ...(workers && (await surveyWorkers(session, runs[0]?.id))) };
  },
});
