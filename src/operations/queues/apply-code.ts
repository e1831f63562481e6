import * as z from "zod";
import { openPatch, openTask, patchChoice, taskChoice } from "../../app/queues/open-desk.ts";
import { InputError } from "../../core/errors.ts";
import { requireOperator } from "../../gates/operator.ts";
import { applyPatch } from "../../queues/code/apply-patch.ts";
import { FLOW_STEPS, runAutoflow } from "../../queues/code/autoflow.ts";
import { cleanUp } from "../../queues/code/clean-up.ts";
import { readCodeTask } from "../../queues/code/code-task.ts";
import { APPLY_STATUSES, planApply } from "../../queues/code/plan-apply.ts";
import { defineOperation } from "../operation.ts";
import { codeTaskView, viewCodeTask } from "../views/code-view.ts";

const applyPlanView = z.object({
  status: z.enum(APPLY_STATUSES),
  summary: z.string(),
  paths: z.array(z.string()),
  dirty: z.array(z.string()),
  hasBaseMoved: z.boolean(),
});

export type ApplyPlanView = z.output<typeof applyPlanView>;

export const taskAutoflow = defineOperation({
  name: "code.task-autoflow",
  summary: "Take a code task through review, export and closeout.",
  authority: "anyone",
  input: taskChoice.extend({ until: z.enum(FLOW_STEPS).default("closeout") }),
  output: z.object({
    task: codeTaskView,
    steps: z.array(z.object({ step: z.enum(FLOW_STEPS), file: z.string() })),
    plan: applyPlanView.optional(),
    /** Whether it came as far as it was asked to. */
    isDone: z.boolean(),
  }),
  async run(choice, session) {
    const { desk, subject } = await openTask(session, choice);
    const flow = await runAutoflow(desk, subject, choice.until);
    const task = viewCodeTask(desk.places, readCodeTask(desk.journal, subject.task));
    return { task, ...flow, isDone: flow.steps.at(-1)?.step === choice.until };
  },
});

export const patchApplyPlan = defineOperation({
  name: "code.patch-apply-plan",
  summary: "Say whether a task's patch would apply to the checkout.",
  authority: "anyone",
  input: patchChoice,
  output: applyPlanView.extend({ task: codeTaskView }),
  async run(choice, session) {
    const { desk, subject, patch } = await openPatch(session, choice);
    const plan = await planApply(desk.repository, subject, patch);
    return { ...applyPlanView.parse(plan), task: viewCodeTask(desk.places, subject) };
  },
});

export const patchApply = defineOperation({
  name: "code.patch-apply",
  summary: "Apply a task's patch to the checkout.",
  authority: "operator",
  input: patchChoice.extend({ confirmApply: z.boolean().default(false) }),
  output: applyPlanView.extend({ task: codeTaskView, applied: z.boolean() }),
  async run(choice, session) {
    if (!choice.confirmApply) {
      const fix = "Read `pawl code patch-apply-plan`, then add --confirm-apply.";
      throw new InputError({ message: "This writes to your checkout, and is not confirmed.", fix });
    }
    const { desk, subject, patch } = await openPatch(session, choice);
    const plan = await applyPatch(desk, requireOperator(desk.places), subject.task.id, patch);
    const task = viewCodeTask(desk.places, readCodeTask(desk.journal, subject.task));
    return { ...applyPlanView.parse(plan), task, applied: plan.status === "ready" };
  },
});

export const worktreeCleanup = defineOperation({
  name: "code.worktree-cleanup",
  summary: "Delete a code task's branch and snapshots.",
  authority: "operator",
  input: taskChoice.extend({ confirmCleanup: z.boolean().default(false) }),
  output: z.object({ removed: z.array(z.string()), kept: z.array(z.string()), patch: z.string() }),
  async run(choice, session) {
    if (!choice.confirmCleanup) {
      const fix = "Read `pawl code worktree-inspect`, then add --confirm-cleanup.";
      throw new InputError({ message: "This deletes the task's branch, and is not confirmed.", fix });
    }
    const { desk, subject } = await openTask(session, choice);
    return cleanUp(desk, requireOperator(desk.places), subject.task);
  },
});
