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
}
