import type { Fleet } from "../../app/workers/survey-workers.ts";
import { listSome, oneLine } from "../../core/text.ts";
import { table } from "./table.ts";

export function renderWorkers({ workers, workersNote }: Fleet): string {
  const rows = workers.map(({ name, jobs, labels, tasks }) =>
    [name, `${tasks.length} of ${jobs}`, labels.join(", "), listSome(tasks)].map((cell) => oneLine(cell)),
  );
  return workersNote ?? table([["WORKER", "BUSY", "LABELS", "TASKS"], ...rows]);
}
