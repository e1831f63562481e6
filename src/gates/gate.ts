export interface GateOption {
  name: string;
  /** What Pawl does with this answer. */
  effect: string;
  /** Whether the answer is the operator's own words, with no need to name the option. */
  takesText?: boolean;
  /** Whether words may, or must, follow the option's name. */
  note?: "optional" | "required";
  /** Whether a secret may be given for it. If it takes no text, only a secret will do. */
  takesSecret?: boolean;
}

/** The exact work that an approval is about. */
export interface Subject {
  tree: string;
  contractVersion: number;
  reportDigest?: string;
}

/** All that the journal knows of a secret answer. */
export interface SealedSecret {
  salt: string;
  hash: string;
}

/** A question for the operator. It never changes: other content is another gate. */
export interface Gate {
  id: string;
  /** Names the cause, so that one cause opens one gate however many tasks wait on it. */
  key: string;
  kind: string;
  task?: string;
  question: string;
  detail?: string;
  fix?: string;
  options: GateOption[];
  subject?: Subject;
  /** The fingerprint of the credential that may answer. */
  operator: string;
}

export interface Answer {
  choice: string;
  text?: string;
  secret?: SealedSecret;
}

export type GateEvent =
  | { type: "gate.opened"; gate: Gate }
  | { type: "gate.answered"; id: string; answer: Answer }
  /** Its answer has been acted on, or its question no longer stands. */
  | { type: "gate.closed"; id: string };

export interface GateRecord extends Gate {
  /** The run that asks. */
  owner: string;
  state: "open" | "answered" | "withdrawn";
  openedAt: number;
  answer?: Answer;
}

/** What follows `pawl gate answer ID` to choose this option. */
export function spellOption({ name, takesText, takesSecret, note }: GateOption): string {
  if (takesText) return '"YOUR ANSWER"';
  if (takesSecret) return "--secret";
  return note === "required" ? `${name} "YOUR REASON"` : name;
}

export function answerCommand({ id, options }: Pick<Gate, "id" | "options">): string {
  const [first, ...others] = options.map(spellOption);
  return `pawl gate answer ${id} ${first}${others.length > 0 ? ` (or ${others.join(", ")})` : ""}`;
}

export function describeAnswer({ choice, text, secret }: Answer): string {
  if (secret !== undefined) return "a secret";
  if (text === undefined) return choice;
  return choice === "reply" ? text : `${choice}: ${text}`;
}
