import { onTestFinished } from "vitest";
import { type Reply, startMockModel } from "../../support/mock-model/index.ts";
import { type Project, readRun } from "../../support/project.ts";
import { realAgentEnv } from "../../support/real-agents.ts";

export const AS_CLAUDE = ["--agent-format", "claude"];

/** A shell command that prints one record of a stream. Shell variables in it are expanded. */
export function emit(record: object) {
  return `printf '%s\\n' "${JSON.stringify(record).replace(/[\\"]/g, "\\$&")}"`;
}

/** The record with which Claude ends a turn. The cost is the whole conversation's. */
export function claudeResult(totalCostUsd: number, fields: object = {}) {
  const usage = { input_tokens: 100, output_tokens: 10 };
  const session_id = "chat-$PAWL_TASK_ID";
  return emit({
    type: "result",
    result: "Done.",
    session_id,
    total_cost_usd: totalCostUsd,
    usage,
    ...fields,
  });
}

export async function openGates(project: Project) {
  return (await project.json("gate", "list")).gates;
}

/** Answers the one gate that is open. */
export async function answerGate(project: Project, answer: string) {
  const gates = await openGates(project);
  if (gates.length !== 1) throw new Error(`${gates.length} gates are open.`);
  const { code, stderr } = await project.pawl("gate", "answer", gates[0].id, answer);
  if (code !== 0) throw new Error(stderr);
}

/** The run's journal, as `pawl audit` shows it. */
export async function eventsOf(project: Project, type: string) {
  const { events } = await project.json("audit");
  return events.filter((event) => event.type === type);
}

/** Makes the pinned copy of Claude, talking to a mock model, the one agent on the project's PATH. */
export async function installClaude(project: Project, reply: Reply) {
  const model = await startMockModel(reply);
  onTestFinished(() => model.close());
  Object.assign(project.env, realAgentEnv("claude", model.url, project.top));
  return model;
}

/** Runs the plan with no flag but these, so with the installed agent. */
export async function runInstalled(project: Project, ...flags: string[]) {
  return readRun(await project.pawl("run", "plan.md", "--json", ...flags));
}

/** JSON is valid YAML. */
export function configOf(config: object) {
  return { ".pawl/config.yaml": JSON.stringify(config) };
}
