import type { TaskSpec } from "../../core/contract.ts";
import { digestOf } from "../../core/digest.ts";
import type { Journal, Projection } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";

/** How a plan was last started, so that it can be started again without its command line. */
interface PlanOrder {
  /** Absent when they hold a secret, which the journal would mask. */
  options?: Record<string, unknown>;
}

type PlanEvent =
  | { type: "plan.ordered"; order: PlanOrder }
  /** It adds to the contract with this digest, so it lapses when the plan's own text changes. */
  | { type: "plan.amended"; digest: string; message: string };

const STREAM_PREFIX = "plan:";

export const planProjection: Projection = {
  name: "plans",
  tables: ["plan_orders", "plan_amendments"],
  migrations: [
    `CREATE TABLE plan_orders (run TEXT PRIMARY KEY, record TEXT NOT NULL);
     CREATE TABLE plan_amendments (
       run TEXT NOT NULL, digest TEXT NOT NULL, message TEXT NOT NULL, PRIMARY KEY (run, digest));`,
  ],
  apply(journal, stored) {
    const event = stored.event as PlanEvent;
    const run = stored.stream.slice(STREAM_PREFIX.length);
    if (event.type === "plan.ordered")
      journal.sql("REPLACE INTO plan_orders VALUES (?, ?)").run(run, JSON.stringify(event.order));
    if (event.type === "plan.amended")
      journal.sql("REPLACE INTO plan_amendments VALUES (?, ?, ?)").run(run, event.digest, event.message);
  },
};

export function recordPlanEvent(journal: Journal, run: string, event: PlanEvent): void {
  journal.append(STREAM_PREFIX + run, [event]);
}

export function readPlanOrder(journal: Journal, run: string): PlanOrder | undefined {
  return readRecords<PlanOrder>(journal, "SELECT record FROM plan_orders WHERE run = ?", run)[0];
}

/** The task with all that the operator has added to it. */
export function applyAmendments(journal: Journal, run: string, spec: TaskSpec): TaskSpec {
  const query = "SELECT message FROM plan_amendments WHERE run = ? AND digest = ?";
  const message = journal.sql(query).pluck().get(run, spec.digest);
  if (typeof message !== "string") return spec;
  const goal = `${spec.contract.goal}\n\n### Amendment, which holds where it differs from the above\n\n${message}`;
  const amended = { ...spec, contract: { ...spec.contract, goal }, digest: digestOf([spec.digest, message]) };
  return applyAmendments(journal, run, amended);
}
