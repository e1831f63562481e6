import type { Contract } from "../../core/contract.ts";
import type { Change } from "../../git/trees.ts";
import type { RunContext } from "../run-context.ts";
import type { TaskRecord, Work } from "../state/task-record.ts";

/** One attempt's work, as it is judged. */
export interface Case {
  context: RunContext;
  task: TaskRecord;
  contract: Contract;
  work: Work;
  changes: Change[];
  signal: AbortSignal;
}
