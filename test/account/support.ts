import { SILENT_HOST } from "../../src/app/host.ts";
import * as output from "../../src/operations/account/read-output.ts";
import { taskDiff } from "../../src/operations/account/show-diff.ts";
import { showOverview } from "../../src/operations/account/show-overview.ts";
import { runGraph, runShow } from "../../src/operations/account/show-run.ts";
import { taskShow } from "../../src/operations/account/show-task.ts";
import { invoke } from "../../src/operations/operation.ts";
import { reportRun } from "../../src/operations/report/report-run.ts";
import type { Project } from "../support/project.ts";

const OPERATIONS = [...Object.values(output), taskDiff, showOverview, runGraph, runShow, taskShow, reportRun];

/** Calls an operation that only reads, in this process, and holds its answer to its own schema. */
export async function read(project: Project, name: string, input = {}) {
  const operation = OPERATIONS.find((each) => each.name === name);
  return operation.output.parse(await invoke(operation, input, project.root, SILENT_HOST));
}
