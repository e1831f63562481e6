import { digestOf } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import { runIdOf } from "../../engine/run-names.ts";
import { pathInRepository } from "../../git/locate-repository.ts";
import type { Authority } from "../authority.ts";
import { isClosed } from "../ledger/window.ts";
import { identifyMachine, refuseOtherMachine } from "../machine.ts";
import { findTopicOf } from "../preparation/carrier-store.ts";
import { loadRecord, type WindowSite } from "../site.ts";
import {
  type Binding,
  executorOf,
  type LivenessEvent,
  type LivenessRecord,
  livenessStreamOf,
} from "./liveness-record.ts";
import { readLiveness } from "./liveness-store.ts";

const IDENTITIES: (keyof Binding)[] = ["topic", "run", "lifecycleRun", "executor"];

/**
 * Binds a window to its plan's run. Pawl works out each identity but the topic, and what the caller names must agree.
 * Registering the same identities again changes nothing.
 */
export function registerRun(site: WindowSite, named: Partial<Binding> = {}): LivenessRecord {
  const { journal, places, window } = site;
  return journal.transaction(() => {
    const known = readLiveness(journal, window);
    if (known !== undefined) {
      refuseOtherMachine(places, known);
      refuseIfFrozen(known);
    }
    const binding = known ?? bind(site, named.topic);
    refuseOtherBinding(binding, named);
    if (known !== undefined) return known;

    const machine = identifyMachine(places).id;
    const event: LivenessEvent = {
      type: "liveness.registered",
      binding,
      machine,
      limits: site.settings.liveness,
    };
    journal.append(livenessStreamOf(window), [event], site.now());
    return findLiveness(site, window);
  });
}

function bind(site: WindowSite, topic: string | undefined): Binding {
  const { id, state, charter, target, nonce } = loadRecord(site);
  const { plan } = charter.settings;
  if (plan === undefined || isClosed(state)) {
    const message = `Window ${id} ${plan === undefined ? "has no plan" : "has closed"}, so there is no run to watch.`;
    throw new InputError({ message, fix: "Open a window with a plan." }, "refused");
  }
  const run = runIdOf(pathInRepository(site.repository, plan) ?? plan, target);
  return {
    window: id,
    topic: topic ?? findTopicOf(site.journal, charter.digest) ?? id,
    run,
    lifecycleRun: `l${digestOf([id, nonce], 12)}`,
    executor: executorOf(run),
  };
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

export function findLiveness(
  { journal, places }: Pick<Authority, "journal" | "places">,
  window: string,
): LivenessRecord {
  const record = readLiveness(journal, window);
  if (record === undefined) {
    const fix = "A window with a plan is registered once it is open: `pawl run PLAN --charter FILE`.";
    throw new InputError({ message: `No run is registered for window ${window}.`, fix }, "not-found");
  }
  refuseOtherMachine(places, record);
  return record;
}
