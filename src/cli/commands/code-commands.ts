import type { Command } from "commander";
import type { ApplyPlanView } from "../../operations/queues/apply-code.ts";
import type { CodeTaskView } from "../../operations/views/code-view.ts";
import { execute } from "../execute.ts";
import { EXIT, exitCodeOf } from "../exit-codes.ts";
import { withQueueFlag, withTaskId } from "./queue-flags.ts";
import { example } from "./shared-flags.ts";

type PlanOutput = ApplyPlanView & { task: CodeTaskView };

type Renderers = typeof import("../render/render-code.ts");

async function loadInspect(): Promise<typeof import("../../operations/queues/inspect-code.ts") & Renderers> {
  return {
    ...(await import("../../operations/queues/inspect-code.ts")),
    ...(await import("../render/render-code.ts")),
  };
}

async function loadApply(): Promise<typeof import("../../operations/queues/apply-code.ts") & Renderers> {
  return {
    ...(await import("../../operations/queues/apply-code.ts")),
    ...(await import("../render/render-code.ts")),
  };
}

export function addCodeCommands(program: Command): void {
  const code = program
    .command("code")
    .description("review the work of queue tasks, and apply it to your checkout");
  addInspecting(code);
  addApplying(code);
}

function addInspecting(code: Command): void {
  const status = withQueueFlag(
    code.command("task-status").description("show how far each task is in its review"),
  )
    .option("--task-id <id>", "only this task")
    .option("--limit <number>", "only the latest so many (default: 20)");
  example(status, "pawl code task-status --queue default").action(async () => {
    const { codeTaskStatus, renderCodeTasks } = await loadInspect();
    await execute(status, { operation: codeTaskStatus, render: renderCodeTasks });
  });

  const inspect = withTaskId(code.command("worktree-inspect").description("show a task's files and refs"));
  example(inspect, "pawl code worktree-inspect --task-id q1").action(async () => {
    const { worktreeInspect, renderInspection } = await loadInspect();
    await execute(inspect, { operation: worktreeInspect, render: renderInspection });
  });

  const diff = withTaskId(code.command("worktree-diff").description("show a task's changes"));
  example(diff, "pawl code worktree-diff --task-id q1").action(async () => {
    const { worktreeDiff } = await loadInspect();
    await execute(diff, {
      operation: worktreeDiff,
      render: (output) => output.diff || "It changes nothing.",
    });
  });

  const exporting = withTaskId(
    code.command("worktree-export").description("write and verify a task's patch"),
  );
  example(exporting, "pawl code worktree-export --task-id q1").action(async () => {
    const { worktreeExport, renderExport } = await loadInspect();
    await execute(exporting, { operation: worktreeExport, render: renderExport });
  });
}

function addApplying(code: Command): void {
  const flow = withTaskId(code.command("task-autoflow"))
    .description("export, plan the apply, and write the review and the closeout; it applies nothing")
    .option("--until <step>", "export, apply-plan, review or closeout (default: closeout)");
  example(flow, "pawl code task-autoflow --task-id q1 --until closeout").action(async () => {
    const { taskAutoflow, renderFlow } = await loadApply();
    await execute(flow, {
      operation: taskAutoflow,
      render: renderFlow,
      exitCode: ({ isDone, task }) => exitCodeFor(isDone, task),
    });
  });

  const plan = withPatchFlags(
    code.command("patch-apply-plan").description("say whether a patch can go into your checkout"),
  );
  example(plan, "pawl code patch-apply-plan --patch .git/pawl/patches/q1/change.patch").action(async () => {
    const { patchApplyPlan, renderApplyPlan } = await loadApply();
    await execute<unknown, PlanOutput>(plan, {
      operation: patchApplyPlan,
      render: renderApplyPlan,
      exitCode: exitCodeOfPlan,
    });
  });

  const apply = withPatchFlags(code.command("patch-apply"))
    .description("write a patch into your checkout, staging and committing nothing")
    .option("--confirm-apply", "without this, nothing is written");
  example(apply, "pawl code patch-apply --task-id q1 --confirm-apply").action(async () => {
    const { patchApply, renderApplyPlan } = await loadApply();
    await execute<unknown, PlanOutput>(apply, {
      operation: patchApply,
      render: renderApplyPlan,
      exitCode: exitCodeOfPlan,
    });
  });

  const cleanup = withTaskId(code.command("worktree-cleanup"))
    .description("delete the branch and refs whose work the exported patch holds")
    .option("--confirm-cleanup", "without this, nothing is deleted");
  example(cleanup, "pawl code worktree-cleanup --task-id q1 --confirm-cleanup").action(async () => {
    const { worktreeCleanup, renderCleanup } = await loadApply();
    await execute(cleanup, { operation: worktreeCleanup, render: renderCleanup });
  });
}

function withPatchFlags(command: Command): Command {
  return withQueueFlag(command)
    .option("--patch <file>", "an exported patch")
    .option("--task-id <id>", "in place of --patch: this task's exported patch");
}

function exitCodeOfPlan({ status, task }: PlanOutput): number {
  return exitCodeFor(status === "ready" || status === "empty", task);
}

function exitCodeFor(isDone: boolean, { outcome }: CodeTaskView): number {
  return !isDone && outcome === "ready_for_human_review" ? EXIT.waiting : exitCodeOf(isDone);
}
