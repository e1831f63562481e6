import type { Contract, TaskSpec } from "../../../src/core/contract.ts";
import type { Policy } from "../../../src/engine/decide/situation.ts";
import type { RunFacts } from "../../../src/engine/state/run-record.ts";

export const FACTS = {
  id: "plan-1",
  source: "plan.md",
  target: "main",
  branch: "pawl-runs/plan-1",
  checks: ["suite"],
  owner: { pid: 1 },
} as RunFacts;

export const POLICY: Policy = {
  jobs: 4,
  agent: { name: "claude" },
  fallbacks: [],
  folderBoundAgents: [],
  budget: {},
  holds: false,
  waitsForGates: false,
  operator: "operator",
};

export function specOf(id: string, traits: Partial<Contract & TaskSpec> = {}): TaskSpec {
  const { digest = `digest-${id}`, needs = [], wave, version, startsFrom, ...terms } = traits;
  const blank = { files: [], deletes: [], checks: [], criteria: [], leavesRed: false, manual: false };
  return {
    id,
    digest,
    needs,
    wave,
    version,
    startsFrom,
    contract: { title: digest, goal: digest, ...blank, ...terms },
  };
}
