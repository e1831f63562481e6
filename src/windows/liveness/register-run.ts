import { InputError } from "../../core/errors.ts";
import type { Authority } from "../authority.ts";
import { identifyMachine, refuseOtherMachine } from "../machine.ts";
import {
  type Binding,
  executorOf,
  type LivenessEvent,
  type LivenessRecord,
  livenessStreamOf,
  type Registration,
} from "./liveness-record.ts";
import { readCurrentLiveness, readLiveness } from "./liveness-store.ts";
import { reduceLiveness } from "./reduce-liveness.ts";

export const IDENTITIES: (keyof Binding)[] = ["topic", "run", "lifecycleRun", "executor"];

export type RunRegistration = Omit<Registration, "topic" | "executor"> & { topic?: string };

/** Binds a window to its run. Registering the same identities again changes nothing. The topic defaults to the window. */
export function registerRun(
  { journal, places, settings, now }: Authority,
  request: RunRegistration,
): LivenessRecord {
  const { window, run, topic = window } = request;
  const registration = { ...request, topic, executor: executorOf(run) };
  return journal.transaction(() => {
    const known = readLiveness(journal, window);
    if (known !== undefined) {
      refuseOtherMachine(places, known);
      refuseIfFrozen(known);
      refuseOtherBinding(known, registration);
      return known;
    }
    const machine = identifyMachine(places).id;
    const event: LivenessEvent = {
      type: "liveness.registered",
      registration,
      machine,
      limits: settings.liveness,
    };
    const at = now();
    journal.append(livenessStreamOf(window), [event], at);
    return reduceLiveness(undefined, event, at);
  });
}

export function refuseIfFrozen({ window, snapshot }: LivenessRecord): void {
  if (snapshot === undefined) return;
  const message = `The liveness of window ${window} is frozen as ${snapshot.state}. ${snapshot.reason}`;
  throw new InputError({ message, fix: "Open a new window." }, "refused");
}

/** Each identity that the caller names must be the bound one. */
export function refuseOtherBinding(bound: Binding, named: Partial<Binding>): void {
  const problems = IDENTITIES.filter((key) => (named[key] ?? bound[key]) !== bound[key]).map((key) => ({
    message: `The ${key} of window ${bound.window} is ${bound[key]}, not ${named[key]}.`,
    fix: "Name that one, or leave it out.",
  }));
  if (problems.length > 0) throw new InputError(problems, "refused");
}

/** With no window named, the current one. */
export function findLiveness(
  { journal, places }: Pick<Authority, "journal" | "places">,
  window?: string,
): LivenessRecord {
  const record = window === undefined ? readCurrentLiveness(journal) : readLiveness(journal, window);
  if (record === undefined) {
    const message = `No run is registered${window === undefined ? "" : ` for window ${window}`}.`;
    throw new InputError(
      { message, fix: "Open a window with a plan: `pawl run PLAN --charter FILE`." },
      "not-found",
    );
  }
  refuseOtherMachine(places, record);
  return record;
}
