/** What starting a task does not authorise: each needs a confirmation of its own. */
export const ACTION_CLASSES = [
  "publish",
  "delete",
  "deploy",
  "credentials",
  "spend",
  "memory",
  "instrument",
] as const;

export type ActionClass = (typeof ACTION_CLASSES)[number];

/** For each class that needs confirmation, the commands that belong to it. `*` stands for any text. */
export type ActionPatterns = Partial<Record<ActionClass, string[]>>;

/** A command of such a class that an agent ran, or tried to. */
export interface SensitiveAction {
  class: ActionClass;
  command: string;
  /** Whether the agent's permission rules stopped it. If not, it may have run. */
  wasRefused?: boolean;
}

/** What one attempt is held to. */
export interface ActionRules {
  guarded: ActionPatterns;
  /** The patterns of the classes that the operator has allowed. */
  granted: string[];
}

/** What each class covers, for agents and operators. */
export const ACTION_MEANINGS: Record<ActionClass, string> = {
  publish: "send an external message or publish something",
  delete: "delete something that is hard to recover",
  deploy: "deploy, or change a production configuration",
  credentials: "create, change or expose a credential",
  spend: "use a paid service outside the budget",
  memory: "delete or migrate an agent's memory",
  instrument: "instrument a device or a process",
};

export function applyConfirmations(
  patterns: ActionPatterns,
  confirmations: Partial<Record<ActionClass, boolean>> = {},
): ActionRules {
  const rules: ActionRules = { guarded: {}, granted: [] };
  for (const name of ACTION_CLASSES) {
    if (confirmations[name]) rules.granted.push(...(patterns[name] ?? []));
    else rules.guarded[name] = patterns[name];
  }
  return rules;
}

export function listPatterns(patterns: ActionPatterns = {}): string[] {
  return ACTION_CLASSES.flatMap((name) => patterns[name] ?? []);
}
