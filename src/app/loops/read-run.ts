import type { Evidence } from "../../core/evidence.ts";
import type { RunRecord } from "../../engine/state/run-record.ts";
import type { Gate } from "../../gates/gate.ts";
import { treeOf } from "../../git/refs.ts";
import { openRepository } from "../../git/repository.ts";
import type { BodyResult } from "../../loops/body.ts";
import type { Ref } from "../../loops/outcome.ts";
import { asClause } from "../../loops/tick/breakages.ts";
import { listEvidence } from "../../pulls/describe-evidence.ts";
import type { Session } from "../session.ts";

// These ask for a person's word. Any other gate names a fault of access, tooling or the machine.
const QUESTIONS = ["needs-input", "needs-secret", "needs-approval", "needs-confirmation", "manual", "budget"];

export function isQuestion({ kind }: Pick<Gate, "kind">): boolean {
  return QUESTIONS.includes(kind);
}

/** The last result of each check on the very tree that the run landed. */
export async function readLandedEvidence({ journal, place }: Session, run: RunRecord): Promise<Evidence[]> {
  if (run.head === undefined) return [];
  const tree = await treeOf(await openRepository(place), run.head.landed);
  return listEvidence(journal, run.id, tree);
}

/** For a run that did not end in success: it waits for a person's word, or something broke. */
export function explainStop({ id, ending, gates }: RunRecord): BodyResult {
  const open = Object.values(gates).flatMap(({ gate, answer }) => (answer === undefined ? [gate] : []));
  const refs: Ref[] = [{ kind: "run", id }];
  const fault = open.find((gate) => !isQuestion(gate));
  const [question] = open;
  if (fault === undefined && question !== undefined) {
    const what = `The question "${asClause(question.question)}"`;
    const otherwise = "that work does not land until you answer";
    return { kind: "waiting", what, otherwise, refs: [{ kind: "gate", id: question.id }, ...refs] };
  }
  const isHeld = ending?.outcome === "held";
  const breakage = {
    cause: `run:${fault?.kind ?? ending?.outcome}`,
    what: asClause(fault?.question ?? `Its work did not land: ${ending?.summary}`),
    attempted:
      "Pawl had an agent do the work, ran the checks, and tried the repairs that it knows. The work is saved.",
    fix:
      fault?.fix ??
      (isHeld ? ending.next : undefined) ??
      "Clear the cause, or reword what the agent is asked.",
    evidence: [`pawl audit ${id}`, fault?.detail ?? ""],
  };
  return { kind: "broken", breakage, refs };
}
