import { describeCheck } from "../../core/contract.ts";
import { count, listSome, oneLine } from "../../core/text.ts";
import type { PlanView } from "../../operations/views/plan-view.ts";

export function renderPlan(plan: PlanView): string {
  const { dialect, title, tasks, checks, setup, warnings } = plan;
  const shared =
    checks.length === 0
      ? ["check  none found; pass --check to add one"]
      : checks.map((check) => `check  ${describeCheck(check)}`);
  return [
    `${title} (${dialect}, ${count(tasks.length, "task")})`,
    ...tasks.map(renderTask),
    ["For every task:", ...(setup ? [`setup  ${describeCheck(setup)}`] : []), ...shared].join("\n  "),
    renderParallelism(plan),
    ...warnings.map((warning) => `warning: ${warning}`),
  ].join("\n\n");
}

function renderTask(task: PlanView["tasks"][number]): string {
  const marks = [
    task.passedOver && `not run: ${task.passedOver}`,
    task.wave !== undefined && `wave ${task.wave}`,
    task.manual && "for a person",
    task.leavesRed && "may leave checks red",
    [task.agent, task.model].filter(Boolean).join(" "),
  ].filter(Boolean);
  const heading = `${task.id}  ${oneLine(task.title)}${marks.length > 0 ? `  [${marks.join("; ")}]` : ""}`;
  if (task.passedOver !== undefined) return heading;
  return [
    heading,
    ...(task.needs.length > 0 ? [`after     ${listSome(task.needs, 20)}`] : []),
    ...(task.files.length > 0 ? [`files     ${listSome(task.files, 20)}`] : []),
    ...task.checks.map((check) => `check     ${describeCheck(check).replaceAll("\n", "\n            ")}`),
    ...task.leftOut.map(
      ({ command, line, reason }) => `left out  ${oneLine(command, 80)}  (line ${line}: ${reason})`,
    ),
  ].join("\n  ");
}

function renderParallelism({ parallelism: { stages, widest, longestPath } }: PlanView): string {
  if (stages.length === 0) return "No task is left to run.";
  return [
    `${count(stages.length, "stage")}; at most ${count(widest, "task")} at once.`,
    `order          ${listSome(
      stages.map((stage) => `[${listSome(stage, 12)}]`),
      30,
    )}`,
    `longest chain  ${listSome(longestPath, 30)}`,
  ].join("\n  ");
}
