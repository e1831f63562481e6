import type { projectList, queueList } from "../../src/operations/account/list-ways-in.ts";
import type { checkOutput, taskTranscript } from "../../src/operations/account/read-output.ts";
import type { gateReview } from "../../src/operations/account/review-gate.ts";
import type { taskDiff } from "../../src/operations/account/show-diff.ts";
import type { showOverview } from "../../src/operations/account/show-overview.ts";
import type { runGraph, runList, runShow } from "../../src/operations/account/show-run.ts";
import type { taskShow } from "../../src/operations/account/show-task.ts";
import type { gateAnswer, gateList } from "../../src/operations/gates.ts";
import type { loopHistory, loopRunbook, loopStatus } from "../../src/operations/loops/inspect-loops.ts";
import type { loopRun } from "../../src/operations/loops/run-loop.ts";
import type { loopPause, loopResume } from "../../src/operations/loops/steer-loops.ts";
import type { OutputOf } from "../../src/operations/operation.ts";
import type { projectStatus } from "../../src/operations/projects/project-status.ts";
import type { queueCancel } from "../../src/operations/queues/steer-tasks.ts";
import type { reportRun } from "../../src/operations/report/report-run.ts";
import type { cancel } from "../../src/operations/runs/cancel.ts";
import type { amend, retry } from "../../src/operations/runs/steer.ts";
import type { trackerShow } from "../../src/operations/tracker/read-items.ts";
import type { windowList, windowStatus } from "../../src/operations/windows/inspect-window.ts";

/** The operations that the pages call. Only their types come here, so a change of output fails the type check. */
interface Operations {
  amend: typeof amend;
  cancel: typeof cancel;
  "check.output": typeof checkOutput;
  "gate.answer": typeof gateAnswer;
  "gate.list": typeof gateList;
  "gate.review": typeof gateReview;
  "loop.history": typeof loopHistory;
  "loop.pause": typeof loopPause;
  "loop.resume": typeof loopResume;
  "loop.run": typeof loopRun;
  "loop.runbook": typeof loopRunbook;
  "loop.status": typeof loopStatus;
  "tracker.show": typeof trackerShow;
  overview: typeof showOverview;
  "project.list": typeof projectList;
  "project.status": typeof projectStatus;
  "queue.cancel": typeof queueCancel;
  "queue.list": typeof queueList;
  report: typeof reportRun;
  retry: typeof retry;
  "run.graph": typeof runGraph;
  "run.list": typeof runList;
  "run.show": typeof runShow;
  "task.diff": typeof taskDiff;
  "task.show": typeof taskShow;
  "task.transcript": typeof taskTranscript;
  "window.list": typeof windowList;
  "window.status": typeof windowStatus;
}

export type Name = keyof Operations;
export type Output<Called extends Name> = OutputOf<Operations[Called]>;
export type Input = Record<string, unknown>;
