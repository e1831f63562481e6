import type { Requirement, Spec } from "./spec-schema.ts";

/**
 * All that the new contract no longer promises, a sentence each. With none, it has only grown.
 * Pawl cannot tell whether new wording or a new command asks for less, so any change to one counts.
 */
export function findLosses(pinned: Spec, next: Spec): string[] {
  const lostDecisions = pinned.decisions.filter((old) => {
    const kept = next.decisions.find(({ id }) => id === old.id);
    const isSame = kept?.question === old.question && kept.authority === old.authority;
    return !isSame || missingFrom(kept.blocks, old.blocks).length > 0;
  });
  const idsOf = ({ backlog }: Spec): string[] => backlog.map(({ id }) => id);

  return [
    ...describeChange("The outcome", pinned.outcome, next.outcome),
    ...missingFrom(next.scope.in, pinned.scope.in).map((each) => `No longer in scope: ${each}`),
    ...missingFrom(pinned.scope.out, next.scope.out).map((each) => `Newly out of scope: ${each}`),
    ...pinned.requirements.flatMap((requirement) => findLossesOf(requirement, next)),
    ...missingFrom(idsOf(next), idsOf(pinned)).map((id) => `Backlog item ${id} is removed.`),
    ...lostDecisions.map(({ id, question }) => `Decision ${id} is removed or changed: ${question}`),
  ];
}

function findLossesOf({ id, text, check, evidence }: Requirement, next: Spec): string[] {
  const kept = next.requirements.find((each) => each.id === id);
  if (kept === undefined) return [`Requirement ${id} is removed: ${text}`];
  return [
    ...describeChange(`Requirement ${id}`, text, kept.text),
    ...describeChange(`The check of ${id}`, check, kept.check),
    ...missingFrom(kept.evidence, evidence).map((file) => `${id} no longer needs the evidence ${file}.`),
  ];
}

function describeChange(subject: string, before: string, after: string): string[] {
  return before === after
    ? []
    : [`${subject} changes from ${JSON.stringify(before)} to ${JSON.stringify(after)}.`];
}

function missingFrom(list: string[], wanted: string[]): string[] {
  return wanted.filter((each) => !list.includes(each));
}
