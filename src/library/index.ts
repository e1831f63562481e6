import { resolve } from "node:path";
import { checkPlan as checkPlanOperation } from "../operations/check-plan.ts";
import { invoke } from "../operations/operation.ts";
import { showStatus } from "../operations/show-status.ts";
import { startRun } from "../operations/start-run.ts";
import { agentFlagsOf } from "./agent-flags.ts";
import type * as api from "./api.d.ts";
import { createLibraryHost } from "./library-host.ts";

export { InputError } from "../core/errors.ts";

export const runPlan: typeof api.runPlan = async ({ root = ".", agent, ...options }) => {
  const input = { ...options, ...agentFlagsOf(agent, root) };
  return invoke(startRun, input, resolve(root), createLibraryHost(options));
};

export const checkPlan: typeof api.checkPlan = ({ root = ".", ...options }) =>
  invoke(checkPlanOperation, options, resolve(root), createLibraryHost({}));

export const listRuns: typeof api.listRuns = async ({ root = ".", run } = {}) => {
  const { runs } = await invoke(showStatus, { run }, resolve(root), createLibraryHost({}));
  return runs;
};
