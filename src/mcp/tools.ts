import * as z from "zod";
import type { Session } from "../app/session.ts";
import { recallFlags } from "./recall-flags.ts";

/**
 * An operation as a chat agent gets it. The input is narrower than the operation's: the agent, the checks, the
 * sandbox and the budget are the operator's to choose.
 */
export interface Tool {
  name: string;
  operation: string;
  /** The default is the operation's own summary. */
  description?: string;
  input: z.ZodRawShape;
  /** Added to the input. */
  fixed?: Record<string, unknown>;
  /** The flags that the work already has, which hold in place of the server's. */
  recallFlags?(session: Session, input: Record<string, unknown>): Record<string, unknown> | undefined;
  /** Where the narrower input makes it so. */
  readOnly?: true;
}

const optional = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().optional().describe(description);

const selection = {
  plan: z.string().describe("The plan file's path"),
  only: z.array(z.string()).optional().describe("Task ids, or ranges such as 2-5"),
  from: optional("This task and those after it"),
};
// Hidden folders hold instructions, hooks and settings, which are not a chat agent's to write.
const planFile = z
  .string()
  .regex(/^([^./][^/]*\/)*[^./][^/]*\.md$/, "It must be a .md file below this folder, and not a hidden one")
  .optional()
  .describe("A new .md file. The default is plan.md");
const run = optional("A run's id, or its plan's path");
const task = z.string().describe("A task's id, such as 3 or q12");
const queue = optional("The default is the config's");
const project = optional("Needed only where there are several");
const message = z.string().describe("The user's words, unchanged");
const source = optional("Only when relaying a chat: all four are needed, and the answers go there");

export const TOOLS: Tool[] = [
  { name: "overview", operation: "overview", input: { since: optional("Such as 7d. The default is 24h") } },
  { name: "check_plan", operation: "plan.check", input: selection },
  {
    name: "draft_plan",
    operation: "plan.new",
    description: "Have an agent draft a plan from a brief. Show the user the draft before you run it.",
    input: { brief: z.string(), output: planFile },
  },
  {
    name: "start_run",
    operation: "run",
    description:
      "Start a plan, or resume it with the flags that it had. Only the outcome `success` means done.",
    input: selection,
    recallFlags: (session, { plan }) => recallFlags(session, String(plan)),
  },
  { name: "cancel_run", operation: "cancel", input: { run, task: optional("Cancel only this task") } },
  { name: "run_status", operation: "status", input: { run }, fixed: { newestTasksOnly: true } },
  { name: "show_task", operation: "task.show", input: { task, run } },
  { name: "task_diff", operation: "task.diff", input: { task, run, path: optional("Only this file") } },
  {
    name: "classify_message",
    operation: "queue.route",
    description: "Say what a chat message asks of a queue, and change nothing.",
    input: { message },
    readOnly: true,
  },
  {
    name: "route_message",
    operation: "queue.route",
    description:
      "Do what a chat message asks of a queue. A new request replaces the task under way. Follow it with queue_status.",
    input: {
      message,
      queue,
      sourceChannel: source,
      sourceTarget: source,
      sourceAccount: source,
      sourceMessageId: source,
      sourceReplyTo: optional("The message or thread that it answers"),
    },
    fixed: { route: true, confirmExecute: true, local: true },
  },
  { name: "run_queue", operation: "queue.run", input: { queue } },
  { name: "queue_status", operation: "queue.status", input: { queue, taskId: optional("Such as q12") } },
  {
    name: "draft_project",
    operation: "project.intake",
    description:
      "Draft the spec of a whole product, or of several milestones. Show it to the user before you run it.",
    input: { name: z.string(), brief: z.string().describe("The user's whole brief") },
  },
  { name: "run_project", operation: "project.run", input: { project } },
  { name: "project_status", operation: "project.status", input: { project } },
  { name: "loop_status", operation: "loop.status", input: { name: optional("Only this loop") } },
  { name: "list_windows", operation: "window.list", input: {} },
  {
    name: "window_status",
    operation: "window.status",
    input: { window: optional("The default is the newest open one") },
  },
  {
    name: "list_gates",
    operation: "gate.list",
    description:
      "List the open questions. Only the user can answer one, with `pawl gate answer` or in the dashboard.",
    input: {},
  },
  {
    name: "report_checkpoint",
    operation: "checkpoint",
    description: "Note where your attempt stands, if Pawl started you. It is never evidence.",
    input: {
      checkpoint: z.string().describe("One line on where the work stands"),
      question: optional("For the user. It opens a gate once you have stopped"),
    },
  },
];
