import { InputError } from "../core/errors.ts";
import type { Journal } from "../journal/journal.ts";
import type { Answer, GateEvent, GateRecord } from "./gate.ts";
import { findGate } from "./gate-store.ts";
import type { Operator } from "./operator.ts";

/** Records the operator's answer. Giving the same answer again is harmless; changing it is refused. */
export function answerGate(journal: Journal, operator: Operator, id: string, words: string): GateRecord {
  return journal.transaction(() => {
    const gate = findGate(journal, id);
    const answer = readAnswer(gate, words);
    if (gate.answer?.choice === answer.choice && gate.answer.text === answer.text) return gate;
    if (gate.state !== "open") {
      const message = `Gate ${id} was already ${gate.state}.`;
      throw new InputError({ message, fix: "Run `pawl gate list` for the open ones." });
    }
    if (gate.operator !== operator.fingerprint) {
      const message = `Gate ${id} belongs to another operator's credential.`;
      throw new InputError({ message, fix: "Use the account and the PAWL_HOME that started the run." });
    }
    journal.append<GateEvent>(gate.owner, [{ type: "gate.answered", id, answer }]);
    return findGate(journal, id);
  });
}

function readAnswer({ id, options }: GateRecord, words: string): Answer {
  const text = words.trim();
  const named = options.find(({ name, takesText }) => !takesText && name === text.toLowerCase());
  if (named !== undefined) return { choice: named.name };
  const free = options.find(({ takesText }) => takesText);
  if (free !== undefined && text !== "") return { choice: free.name, text };
  throw new InputError({
    message: `"${text}" does not answer gate ${id}.`,
    fix: `Answer with ${options.map(({ name, takesText }) => (takesText ? "your own words" : name)).join(" or ")}.`,
  });
}
