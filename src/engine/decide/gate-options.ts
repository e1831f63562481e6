import type { Failure, FailureKind } from "../../core/failure.ts";
import type { GateOption } from "../../gates/gate.ts";

export const RETRY: GateOption = { name: "retry", effect: "The cause is fixed; try again." };
export const SKIP: GateOption = { name: "skip", effect: "Cancel this task, and skip those that need it." };
export const STOP: GateOption = { name: "stop", effect: "Cancel the run. What has landed stays." };
export const DONE: GateOption = {
  name: "done",
  effect: "You have done it; go on with the tasks that need it.",
};

export const APPROVAL_OPTIONS: GateOption[] = [
  { name: "approve", effect: "Let exactly this work go on.", note: "optional" },
  {
    name: "request-changes",
    effect: "End the task as needing a revision, for this reason.",
    note: "required",
  },
  { name: "reject", effect: "Cancel the task. Its work is kept.", note: "optional" },
];

const WAYS_ON: Partial<Record<FailureKind, GateOption[]>> = {
  "needs-input": [
    {
      name: "reply",
      effect: "Give the agent your words, and let it go on.",
      takesText: true,
      takesSecret: true,
    },
  ],
  "needs-secret": [
    { name: "reply", effect: "Hand the secret on stdin to the agent's next attempt.", takesSecret: true },
  ],
  "needs-confirmation": [
    { name: "allow", effect: "Allow every action of this class, for this task only.", note: "optional" },
    { name: "deny", effect: "Let the agent go on without it.", note: "optional" },
  ],
  "check-blocked": [RETRY, { name: "fail", effect: "The work is at fault; count it as a failed check." }],
};

/** For a gate that holds up one task. */
export function optionsFor({ kind }: Failure): GateOption[] {
  return [...(WAYS_ON[kind] ?? [RETRY]), SKIP];
}
