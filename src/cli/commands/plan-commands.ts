import type { Command } from "commander";
import { execute } from "../execute.ts";
import { exitCodeOf } from "../exit-codes.ts";
import { example, withAgentFlags, withCheckFlags, withSelectionFlags } from "./shared-flags.ts";

export function addPlanCommands(program: Command): void {
  const plans = program.command("plan").description("read or draft a plan");

  const check = plans
    .command("check <plan>")
    .description("show a plan's graph, how parallel it is, and the commands that will run");
  example(withCheckFlags(withSelectionFlags(check)), "pawl plan check plan.md").action(
    async (plan: string) => {
      const { checkPlan } = await import("../../operations/runs/check-plan.ts");
      const { renderPlan } = await import("../render/render-plan.ts");
      await execute(check, { operation: checkPlan, input: { plan }, render: renderPlan });
    },
  );

  const draft = plans
    .command("new <brief>")
    .description("have the agent draft a plan with files, dependencies and checks")
    .option("-o, --output <file>", "where to write it (default: plan.md)");
  example(withAgentFlags(draft), 'pawl plan new "Add CSV export to the reports page"').action(
    async (brief: string) => {
      const { newPlan } = await import("../../operations/runs/new-plan.ts");
      const { renderPlan } = await import("../render/render-plan.ts");
      await execute(draft, {
        operation: newPlan,
        input: { brief },
        render: ({ file, plan, problems }) =>
          plan
            ? `${renderPlan(plan)}\n\nWrote ${file}. Read it, then pass it to \`pawl run\`.`
            : `The agent wrote no sound plan. Its last draft is in ${file}.\n${problems}`,
        exitCode: ({ plan }) => exitCodeOf(plan !== undefined),
      });
    },
  );
}
