import { InputError, type Problem } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import type { Instance } from "../charter/expand-duty.ts";
import { listInstances } from "../ledger/instances.ts";
import type { Permit, WindowRequest } from "../ledger/request.ts";
import type { WindowRecord } from "../ledger/window.ts";
import type { WindowSite } from "../site.ts";
import { makeRequest } from "./make-request.ts";

interface WaiverOrder {
  instances: string[];
  reason: string;
  permit: Permit;
  expiresIn?: number;
}

const EFFECTS: Record<Permit, string> = {
  debt: "they no longer hold up other work, and the window still cannot close",
  "phase-transition": "the window may close without them, but never as clean",
};

export function requestWaiver(site: WindowSite, window: WindowRecord, order: WaiverOrder): WindowRequest {
  const { reason, permit, expiresIn } = order;
  const ids = [...new Set(order.instances)];
  const all = listInstances(window, site.now());
  const phase = all.find(({ id }) => id === ids[0])?.phase ?? "continuous";
  const problems = vetWaiver(all, ids, phase);
  if (problems.length > 0) throw new InputError(problems, "refused");
  return makeRequest(site, window, {
    terms: { kind: "waiver", instances: ids, phase, permit },
    reason,
    expiresIn,
    question: `Waive ${count(ids.length, "duty instance")} of window ${window.id}?`,
    detail: all.filter(({ id }) => ids.includes(id)).map(({ id, duty }) => `${id}: ${duty.statement}`),
    effect: EFFECTS[permit],
  });
}

/** Asked when a waiver is drawn up, and again when it is applied, since the charter may have changed. */
export function vetWaiver(all: Instance[], ids: string[], phase: Instance["phase"]): Problem[] {
  return ids.flatMap((id): Problem[] => {
    const instance = all.find((each) => each.id === id);
    if (instance === undefined) {
      const fix =
        "Name each instance by its exact id, as `pawl window status --all` shows it. There are no wildcards.";
      return [{ message: `The window has no duty instance "${id}".`, fix }];
    }
    if (instance.duty.core)
      return [
        {
          message: `${id} is a core duty, which nobody can waive.`,
          fix: "Prove it, or let the window fail.",
        },
      ];
    if (instance.phase === phase) return [];
    return [
      {
        message: `${id} belongs to the phase ${instance.phase}, not ${phase}.`,
        fix: "Make a waiver for each phase.",
      },
    ];
  });
}
