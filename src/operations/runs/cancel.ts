import * as z from "zod";
import { cancelRun, cancelTask } from "../../app/runs/cancel-run.ts";
import { InputError } from "../../core/errors.ts";
import { isUnfinished, type RunRecord } from "../../engine/state/run-record.ts";
import { findRun, listRuns } from "../../engine/store/run-queries.ts";
import type { Journal } from "../../journal/journal.ts";
import { defineOperation } from "../operation.ts";
import { runView, viewRun } from "../views/run-view.ts";

export const cancel = defineOperation({
  name: "cancel",
  summary: "Cancel a run, or one of its tasks.",
  authority: "caller",
  lasting: "work",
  input: z.object({ run: z.string().optional(), task: z.string().optional() }),
  output: runView,
  async run(input, session, host) {
    const run =
      input.run === undefined ? onlyUnfinishedRun(session.journal) : findRun(session.journal, input.run);
    if (input.task === undefined) await cancelRun(session, run, host);
    else await cancelTask(session, run, input.task);
    return viewRun(session, findRun(session.journal, run.id));
  },
});

function onlyUnfinishedRun(journal: Journal): RunRecord {
  const runs = listRuns(journal).filter(isUnfinished);
  if (runs.length <= 1) return runs[0] ?? findRun(journal);
  throw new InputError({
    message: "Several runs are unfinished.",
    fix: `Name one: ${runs.map(({ id }) => id).join(", ")}.`,
  });
}
