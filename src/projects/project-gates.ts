import { digestOf } from "../core/digest.ts";
import type { Gate } from "../gates/gate.ts";
import { nameGate } from "../gates/name-gate.ts";
import type { Decision } from "./spec/spec-schema.ts";

export type Question = Omit<Gate, "operator">;

/** An answer holds for as long as the question and its authority read the same. */
export function decisionGate(project: string, { id, question, authority }: Decision): Question {
  const key = `decision:${digestOf([project, id, question, authority])}`;
  return {
    id: nameGate(key),
    key,
    kind: "decision",
    question: `Project ${project}, decision ${id}: ${question}`,
    detail: `To be decided by: ${authority}`,
    options: [{ name: "answer", effect: "the project's later tasks are told the decision", takesText: true }],
  };
}

/** `occasion` sets apart two askings of one change, so that an old answer never decides a new one. */
export function shrinkGate(project: string, losses: string[], digest: string, occasion: number): Question {
  const key = `contract-change:${digestOf([project, digest, occasion])}`;
  return {
    id: nameGate(key),
    key,
    kind: "contract-change",
    question: `May the contract of project ${project} promise less than it does?`,
    detail: losses.join("\n"),
    options: [
      { name: "approve", effect: "the spec, exactly as it is now, becomes the contract" },
      { name: "reject", effect: "the pinned contract stands" },
    ],
  };
}
