import type { Operation } from "./operation.ts";

/** Every module that exports operations. Being listed here is what puts them in the HTTP API and its description. */
const MODULES: (() => Promise<object>)[] = [
  () => import("./account/list-ways-in.ts"),
  () => import("./account/read-output.ts"),
  () => import("./account/review-gate.ts"),
  () => import("./account/show-diff.ts"),
  () => import("./account/show-overview.ts"),
  () => import("./account/show-run.ts"),
  () => import("./account/show-task.ts"),
  () => import("./gates.ts"),
  () => import("./loops/add-loop.ts"),
  () => import("./loops/inspect-loops.ts"),
  () => import("./loops/run-loop.ts"),
  () => import("./loops/steer-loops.ts"),
  () => import("./outbox/drain-outbox.ts"),
  () => import("./outbox/list-outbox.ts"),
  () => import("./projects/project-intake.ts"),
  () => import("./projects/project-status.ts"),
  () => import("./projects/project-work.ts"),
  () => import("./pulls.ts"),
  () => import("./queues/add-to-queue.ts"),
  () => import("./queues/answer-for-task.ts"),
  () => import("./queues/apply-code.ts"),
  () => import("./queues/inspect-code.ts"),
  () => import("./queues/inspect-queue.ts"),
  () => import("./queues/route-message.ts"),
  () => import("./queues/run-queue.ts"),
  () => import("./queues/steer-tasks.ts"),
  () => import("./queues/summarize.ts"),
  () => import("./queues/trace-tasks.ts"),
  () => import("./queues/verify.ts"),
  () => import("./report/report-run.ts"),
  () => import("./runs/audit-run.ts"),
  () => import("./runs/cancel.ts"),
  () => import("./runs/check-plan.ts"),
  () => import("./runs/new-plan.ts"),
  () => import("./runs/report-checkpoint.ts"),
  () => import("./runs/show-logs.ts"),
  () => import("./runs/show-status.ts"),
  () => import("./runs/start-run.ts"),
  () => import("./runs/steer.ts"),
  () => import("./serving/open-ui.ts"),
  () => import("./serving/scheduler.ts"),
  () => import("./serving/service.ts"),
  () => import("./tracker/change-items.ts"),
  () => import("./tracker/read-items.ts"),
  () => import("./upkeep/doctor.ts"),
  () => import("./upkeep/gc.ts"),
  () => import("./upkeep/init.ts"),
  () => import("./upkeep/install-skill.ts"),
  () => import("./upkeep/journal.ts"),
  () => import("./windows/admission.ts"),
  () => import("./windows/check-charter.ts"),
  () => import("./windows/edit-charter.ts"),
  () => import("./windows/enforcement.ts"),
  () => import("./windows/inspect-window.ts"),
  () => import("./windows/liveness.ts"),
  () => import("./windows/preparation.ts"),
  () => import("./windows/remediation.ts"),
  () => import("./windows/simulate-charter.ts"),
  () => import("./windows/start-window.ts"),
  () => import("./windows/steer-window.ts"),
];

export async function listOperations(): Promise<Operation[]> {
  const modules = await Promise.all(MODULES.map((load) => load()));
  return modules.flatMap(operationsIn);
}

/** Loads no more modules than it has to. */
export async function findOperation(name: string): Promise<Operation | undefined> {
  for (const load of MODULES) {
    const operation = operationsIn(await load()).find((each) => each.name === name);
    if (operation !== undefined) return operation;
  }
  return undefined;
}

function operationsIn(module: object): Operation[] {
  return Object.values(module).filter(isOperation);
}

function isOperation(value: unknown): value is Operation {
  return typeof value === "object" && value !== null && "authority" in value && "run" in value;
}
