import { createMask } from "../../core/secrets.ts";
import { recordPlanEvent } from "../../plans/run/plan-orders.ts";
import type { RunOptions } from "../options.ts";
import type { Cleared } from "../preflight/preflight.ts";
import type { Session } from "../session.ts";

/** Keeps what `pawl retry` needs to start this very run again, whichever branch is checked out by then. */
export function rememberStart({ journal }: Session, cleared: Cleared, given: RunOptions): void {
  const options = { ...given, plan: cleared.opened.file, onto: cleared.target };
  const mask = createMask(process.env);
  const isMasked = Object.values(options)
    .flat()
    .some((value) => typeof value === "string" && mask(value) !== value);
  // A notify command may hold a secret that no variable names.
  const isStorable = !isMasked && !cleared.isBounded && given.notifyCommand === undefined;
  const order = { options: isStorable ? options : undefined };
  recordPlanEvent(journal, cleared.run, { type: "plan.ordered", order });
}
