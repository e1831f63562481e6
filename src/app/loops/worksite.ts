import type { TaskSpec } from "../../core/contract.ts";
import type { Values } from "../../loops/runbook/values.ts";
import type { Host } from "../host.ts";
import type { RunOptions } from "../options.ts";
import type { Choices } from "../runs/settings.ts";
import type { Session } from "../session.ts";

/** What a body that works through the engine is lent, for one tick. */
export interface Worksite {
  /** The body's own, with its journal open. */
  session: Session;
  /** Nobody is there to ask, and its interrupt is the tick's signal. */
  host: Host;
  flags: Partial<RunOptions>;
  values: Values;
}

/** Holds a run to the runbook's `budget` and `protect`, on top of the config's. */
export function boundChoices(
  choices: Choices,
  { budget, protect }: Pick<Values, "budget" | "protect">,
): Choices {
  const { config } = choices;
  const run = budget === undefined ? config.budget?.run : Math.min(budget, config.budget?.run ?? budget);
  return {
    ...choices,
    confirmsActions: true,
    config: {
      ...config,
      budget: { ...config.budget, run },
      protect: [...(config.protect ?? []), ...protect],
    },
  };
}

/** Holds a task to the runbook's `approval`. */
export function boundSpec(spec: TaskSpec, { approval }: Values): TaskSpec {
  if (approval !== "landing") return spec;
  return { ...spec, contract: { ...spec.contract, needsApproval: true, approvesChangesOnly: true } };
}
