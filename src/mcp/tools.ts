import * as z from "zod";

/**
 * An operation as a chat agent gets it. The input is narrower than the operation's: the agent, the checks, the
 * sandbox and the budget are the operator's to choose.
 */
export interface Tool {
  name: string;
  operation: string;
  /** Follows the operation's own summary. */
  advice?: string;
  input: z.ZodRawShape;
  /** Added to the input. */
  fixed?: Record<string, unknown>;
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
const run = optional("A run's id, or its plan's path");
const queue = optional("The default is the config's");
const project = optional("Needed only where there are several");
const message = z.string().describe("The user's words, unchanged");
const source = optional("Only when relaying a chat: all four are needed, and the answers go there");

export const TOOLS: Tool[] = [
  { name: "check_plan", operation: "plan.check", input: selection },
  {
    name: "draft_plan",
    operation: "plan.new",
    advice: "Show the user the draft before you run it.",
    input: { brief: z.string(), output: optional("A new .md file. The default is plan.md") },
  },
  {
    name: "start_run",
    operation: "run",
    advice: "Also resumes one. Only the outcome `success` means that it is done.",
    input: selection,
  },
  { name: "cancel_run", operation: "cancel", input: { run, task: optional("Cancel only this task") } },
  { name: "run_status", operation: "status", input: { run }, fixed: { newestTasksOnly: true } },
  {
    name: "classify_message",
    operation: "queue.route",
    advice: "This one only classifies.",
    input: { message },
    readOnly: true,
  },
  {
    name: "route_message",
    operation: "queue.route",
    advice: "A new request replaces the task under way. Follow it with queue_status.",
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
    advice: "For a whole product, or several milestones. Show the user the spec before you run it.",
    input: { name: z.string(), brief: z.string().describe("The user's whole brief") },
  },
  { name: "run_project", operation: "project.run", input: { project } },
  { name: "project_status", operation: "project.status", input: { project } },
  {
    name: "list_gates",
    operation: "gate.list",
    advice: "Only the user can answer one, with `pawl gate answer` or in the dashboard.",
    input: {},
  },
  {
    name: "report_checkpoint",
    operation: "checkpoint",
    advice: "Only for an agent that Pawl started. It is never evidence.",
    input: {
      checkpoint: z.string().describe("One line on where the work stands"),
      question: optional("For the user. It opens a gate once you have stopped"),
    },
  },
];
