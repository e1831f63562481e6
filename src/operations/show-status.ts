import * as z from "zod";
import { findRun, listRuns } from "../engine/store/run-queries.ts";
import { defineOperation } from "./operation.ts";
import { runView, viewRun } from "./views/run-view.ts";

const RECENT_RUNS = 10;

export const showStatus = defineOperation({
  name: "status",
  summary: "Show runs and their tasks, newest first.",
  authority: "anyone",
  readOnly: true,
  input: z.object({
    run: z.string().optional(),
    all: z.boolean().optional(),
    newestTasksOnly: z.boolean().optional(),
  }),
  output: z.object({ runs: z.array(runView) }),
  run({ run, all, newestTasksOnly }, session) {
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
    return read.deferred();
  },
});
