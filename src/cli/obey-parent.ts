import { once } from "node:events";
import type { Order, Report } from "../app/detached/messages.ts";
import { type Host, SILENT_HOST } from "../app/host.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { invoke, type Operation } from "../operations/operation.ts";
import { findOperation } from "../operations/registry.ts";
import { catchInterrupt } from "./execute.ts";
import { printProgress } from "./output.ts";

/** The other end of `startDetached`: does one order, whether or not the parent lives to hear of it. */
export async function obeyParent(): Promise<void> {
  const [order] = (await once(process, "message")) as [Order];
  try {
    const operation = await findOperation(order.operation);
    if (operation === undefined) {
      const problem = { message: `There is no operation "${order.operation}".`, fix: "Check its name." };
      throw new InputError(problem, "not-found");
    }
    const output = await invoke(operation, order.input, process.cwd(), hostFor(operation));
    await tell({ type: "done", output });
  } catch (error) {
    await tell(
      error instanceof InputError
        ? { type: "refused", problems: error.problems, kind: error.kind }
        : { type: "failed", message: messageOf(error) },
    );
    throw error;
  }
}

function hostFor({ lasting }: Operation): Host {
  let unannounced: string | undefined;
  return {
    ...SILENT_HOST,
    notify: printProgress,
    onRun(run, how) {
      // A run of its own is not in the journal until its first event.
      if (how === "own") unannounced = run;
      else void tell({ type: "begun", run });
    },
    onEvent() {
      if (unannounced !== undefined) void tell({ type: "begun", run: unannounced });
      unannounced = undefined;
    },
    catchInterrupt() {
      const interrupt = catchInterrupt();
      if (lasting !== "run") void tell({ type: "begun" });
      return interrupt;
    },
  };
}

function tell(report: Report): Promise<void> {
  return new Promise((resolve) => process.send?.(report, () => resolve()));
}
