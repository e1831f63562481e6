import { MINUTE } from "../../core/duration.ts";
import type { Charter } from "../charter/charter.ts";
import type { Duty } from "../charter/duty.ts";
import { nameFrom } from "../charter/source-text.ts";

/** A window that runs a plan owes that plan, even if no sentence of its charter says so. */
export function withPlanDuty(charter: Charter, root: string): Charter {
  const { settings, duties, sources } = charter;
  if (settings.plan === undefined || duties.some(({ binding }) => binding.kind === "plan")) return charter;
  const [{ path, sha256 }] = sources;
  const duty: Duty = {
    id: "the-plan",
    spans: [{ file: nameFrom(root, path), sha256, start: 0, end: 0, line: 1, endLine: 1, column: 1 }],
    statement: `Run the plan ${nameFrom(root, settings.plan)}.`,
    phase: "continuous",
    core: true,
    actor: "runner",
    form: "deadline",
    timing: { kind: "within", withinMs: settings.lengthMs, of: "start" },
    graceMs: Math.max(MINUTE, ...duties.map(({ graceMs }) => graceMs)),
    verb: "run",
    binding: { kind: "plan", path: settings.plan },
    requiredEvidence: "deterministic-replay",
    failureAction: "block-completion",
    resolutions: [],
  };
  return { ...charter, duties: [duty, ...duties] };
}
