import { resolve } from "node:path";
import { SILENT_HOST } from "../app/host.ts";
import { runOptions } from "../app/options.ts";
import { InputError } from "../core/errors.ts";
import { invoke } from "../operations/operation.ts";
import { checkPlan as checkPlanOperation } from "../operations/runs/check-plan.ts";
import { showStatus } from "../operations/runs/show-status.ts";
import { startRun } from "../operations/runs/start-run.ts";
import { agentFlagsOf } from "./agent-flags.ts";
import type * as api from "./api.d.ts";
import { createLibraryHost } from "./library-host.ts";

export { InputError };

const OPTIONS = [...Object.keys(runOptions.shape), "sinks", "onEvent", "onNote", "signal"];

export const runPlan: typeof api.runPlan = async ({ root = ".", agent, ...options }) => {
  refuseStrangers(options);
  const input = { ...options, ...agentFlagsOf(agent, root) };
  const interrupt = new AbortController();
  // The reason goes into the run's summary, so it must be a sentence.
  const stop = (): void => interrupt.abort("Interrupted by the caller.");
  if (options.signal?.aborted) stop();
  options.signal?.addEventListener("abort", stop);
  try {
    return await invoke(startRun, input, resolve(root), createLibraryHost(options, interrupt.signal));
  } finally {
    options.signal?.removeEventListener("abort", stop);
  }
};

export const checkPlan: typeof api.checkPlan = async ({ root = ".", ...options }) => {
  refuseStrangers(options);
  return invoke(checkPlanOperation, options, resolve(root), SILENT_HOST);
};

export const listRuns: typeof api.listRuns = async ({ root = ".", run } = {}) => {
  const { runs } = await invoke(showStatus, { run }, resolve(root), SILENT_HOST);
  return runs;
};

/** An operation drops a field that it does not know, so a misspelt `budget` would run with no limit. */
function refuseStrangers(options: object): void {
  const strangers = Object.keys(options).filter((name) => !OPTIONS.includes(name));
  const fix = "Options are the flags of `pawl run` in camel case; the package's types list them.";
  if (strangers.length > 0)
    throw new InputError(strangers.map((name) => ({ message: `There is no option "${name}".`, fix })));
}
