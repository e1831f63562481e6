import type { Places } from "../config/places.ts";
import { InputError } from "../core/errors.ts";
import type { Journal } from "../journal/journal.ts";
import type { Answer, GateEvent, GateRecord } from "./gate.ts";
import { findGate } from "./gate-store.ts";
import type { Operator } from "./operator.ts";
import { readAnswer } from "./read-answer.ts";
import { isSealOf, storeSecret, vetSecret } from "./secret-store.ts";

/** Records the operator's answer. Giving the same answer again is harmless; changing it is refused. */
export function answerGate(journal: Journal, operator: Operator, id: string, words: string): GateRecord {
  return journal.transaction(() => {
    const gate = findGate(journal, id);
    const answer = readAnswer(gate, words);
    if (gate.answer?.choice === answer.choice && gate.answer.text === answer.text) return gate;
    refuseUnlessAnswerable(gate, operator);
    return record(journal, gate, answer);
  });
}

/** The same for a secret, which goes to a file of the operator's. The journal gets only its salted hash. */
export function answerGateInSecret(
  { journal, places }: { journal: Journal; places: Places },
  operator: Operator,
  id: string,
  secret: string,
): GateRecord {
  vetSecret(secret);
  // The file is written under the journal's lock, so that no sweep finds it before its answer.
  return journal.transaction(() => {
    const gate = findGate(journal, id);
    const option = gate.options.find(({ takesSecret }) => takesSecret);
    if (option === undefined) {
      const fix = `Run \`pawl gate show ${id}\` for its options.`;
      throw new InputError({ message: `Gate ${id} takes no secret.`, fix });
    }
    if (gate.answer?.secret !== undefined && isSealOf(gate.answer.secret, secret)) return gate;
    refuseUnlessAnswerable(gate, operator);
    return record(journal, gate, { choice: option.name, secret: storeSecret(places, gate.owner, secret) });
  });
}

function refuseUnlessAnswerable(gate: GateRecord, operator: Operator): void {
  if (gate.state !== "open") {
    const message = `Gate ${gate.id} was already ${gate.state}.`;
    throw new InputError({ message, fix: "Run `pawl gate list` for the open ones." });
  }
  if (gate.operator !== operator.fingerprint) {
    const message = `Gate ${gate.id} belongs to another operator's credential.`;
    throw new InputError({ message, fix: "Use the account and the PAWL_HOME that started the run." });
  }
}

function record(journal: Journal, { id, owner }: GateRecord, answer: Answer): GateRecord {
  journal.append<GateEvent>(owner, [{ type: "gate.answered", id, answer }]);
  return findGate(journal, id);
}
