import * as z from "zod";
import type { ProjectCommands } from "../../app/preflight/choose-checks.ts";
import type { OpenedPlan } from "../../app/runs/open-plan.ts";
import { shapeOf } from "../../plans/graph-shape.ts";

const check = z.object({ command: z.string(), folder: z.string().optional() });
const ids = z.array(z.string());

export const planView = z.object({
  dialect: z.string(),
  title: z.string(),
  warnings: z.array(z.string()),
  /** The repository's, which run for every task. */
  checks: z.array(check),
  setup: check.optional(),
  parallelism: z.object({ stages: z.array(ids), widest: z.number(), longestPath: ids }),
  tasks: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      line: z.number(),
      done: z.boolean(),
      optional: z.boolean(),
      manual: z.boolean(),
      leavesRed: z.boolean(),
      /** Why it would not run. */
      passedOver: z.string().optional(),
      dependsOn: ids,
      needs: ids,
      wave: z.number().optional(),
      agent: z.string().optional(),
      model: z.string().optional(),
      runsOn: z.string().optional(),
      files: z.array(z.string()),
      checks: z.array(check),
      criteria: z.array(z.string()),
      leftOut: z.array(z.object({ command: z.string(), line: z.number(), reason: z.string() })),
    }),
  ),
});

export type PlanView = z.output<typeof planView>;

export function viewPlan(
  { plan, tasks, passedOver, warnings }: OpenedPlan,
  commands: ProjectCommands | undefined,
): PlanView {
  const reasons = new Map(passedOver.map(({ id, reason }) => [id, reason]));
  const specs = new Map(tasks.map((spec) => [spec.id, spec]));
  return {
    dialect: plan.dialect,
    title: plan.title,
    warnings,
    checks: commands?.checks ?? [],
    setup: commands?.setup,
    parallelism: shapeOf(tasks),
    tasks: plan.tasks.map((task) => {
      const { id, line, done, optional, dependsOn, wave, leftOut } = task;
      const { needs, contract } = specs.get(id) ?? task;
      const { title, manual, leavesRed, agent, model, runsOn, files, checks, criteria } = contract;
      const flags = { done, optional, manual, leavesRed, passedOver: reasons.get(id) };
      return {
        id,
        title,
        line,
        ...flags,
        dependsOn,
        needs,
        wave,
        agent,
        model,
        runsOn,
        files,
        checks,
        criteria,
        leftOut,
      };
    }),
  };
}
