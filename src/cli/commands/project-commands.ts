import type { Command } from "commander";
import { execute } from "../execute.ts";
import { EXIT, exitCodeOf } from "../exit-codes.ts";
import { example, withAgentFlags, withNotifyFlags } from "./shared-flags.ts";

const loadRenderers = (): Promise<typeof import("../render/render-project.ts")> =>
  import("../render/render-project.ts");

export function addProjectCommands(program: Command): void {
  const projects = program
    .command("project")
    .description("work through a backlog until every requirement of a contract passes its check");
  const command = (name: string, description: string): Command =>
    projects
      .command(name)
      .description(description)
      .option("--project <name>", "which project (default: the only one with a spec)");
  const ONTO = [
    "--onto <branch>",
    "the branch that a new project starts from (default: the current one)",
  ] as const;

  const intake = projects
    .command("intake")
    .description("have the agent draft a project's spec or, with no agent, write a skeleton")
    .requiredOption("--name <name>", "the spec goes to .pawl/projects/NAME.yaml")
    .requiredOption("--brief <text>", "all that the project is to achieve")
    .option(
      "--type <type>",
      "auto, web_app, code_project, research, content, ops, qa, knowledge_base, infra_audit or assistant_workflow (default: auto)",
    )
    .option("--skeleton", "write a skeleton even though there is an agent");
  example(withAgentFlags(intake), 'pawl project intake --name shop --brief "A web shop with a cart"').action(
    async () => {
      const { projectIntake } = await import("../../operations/projects/project-intake.ts");
      await execute(intake, {
        operation: projectIntake,
        render: (await loadRenderers()).renderIntake,
        exitCode: ({ problems }) => exitCodeOf(problems === undefined),
      });
    },
  );

  const plan = command(
    "plan",
    "pin the spec as the contract, or amend it, and queue the items that are ready",
  )
    .alias("amend")
    .option(...ONTO);
  example(plan, "pawl project plan --project shop").action(async () => {
    const { projectPlan } = await import("../../operations/projects/project-work.ts");
    await execute(plan, {
      operation: projectPlan,
      render: (await loadRenderers()).renderProject,
      exitCode: ({ hasDrift }) => (hasDrift ? EXIT.waiting : EXIT.done),
    });
  });

  const run = command("run", "plan, then go on until the project is complete or needs a person").option(
    ...ONTO,
  );
  example(withNotifyFlags(withAgentFlags(run)), "pawl project run --project shop").action(async () => {
    const { projectRun } = await import("../../operations/projects/project-work.ts");
    await execute(run, {
      operation: projectRun,
      render: (await loadRenderers()).renderProject,
      exitCode: ({ status, isComplete }) => (status === "blocked" ? EXIT.waiting : exitCodeOf(isComplete)),
    });
  });

  const status = command("status", "show how the milestones stand and, apart from them, the project");
  example(status, "pawl project status --project shop").action(async () => {
    const { projectStatus } = await import("../../operations/projects/project-status.ts");
    await execute(status, { operation: projectStatus, render: (await loadRenderers()).renderProject });
  });
}
