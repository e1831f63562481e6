import { digestOf } from "../core/digest.ts";
import { InputError } from "../core/errors.ts";
import type { GateEvent } from "../gates/gate.ts";
import { findGate, readGate } from "../gates/gate-store.ts";
import type { Operator } from "../gates/operator.ts";
import type { Journal } from "../journal/journal.ts";
import { decisionGate, type Question, shrinkGate } from "./project-gates.ts";
import { specFileOf, streamOf } from "./project-names.ts";
import type { ProjectRecord } from "./project-record.ts";
import { findProject, readProject, recordProjectEvent } from "./project-store.ts";
import { findLosses } from "./spec/find-losses.ts";
import type { Spec } from "./spec/spec-schema.ts";

interface Desk {
  journal: Journal;
  operator: Operator;
  name: string;
}

/**
 * Makes the spec the project's contract, if it is the first or has only grown. One that promises less opens a
 * gate, and the pinned contract stands until the operator has approved exactly that spec.
 */
export function adoptSpec(desk: Desk, spec: Spec, base: string): ProjectRecord {
  const { journal, name } = desk;
  const digest = digestOf([spec]);
  return journal.transaction(() => {
    const pinned = readProject(journal, name);
    if (pinned?.proposal !== undefined && pinned.proposal.digest !== digest) {
      closeGate(desk, pinned.proposal.gate);
      recordProjectEvent(journal, { type: "project.proposed", project: name });
    }
    if (pinned === undefined) pin(desk, { spec, digest, base });
    else if (pinned.digest !== digest) amend(desk, findProject(journal, name), spec, digest);
    return findProject(journal, name);
  });
}

function amend(desk: Desk, pinned: ProjectRecord, spec: Spec, digest: string): void {
  const { journal, name } = desk;
  if (spec.land !== pinned.spec.land) {
    throw new InputError({
      file: specFileOf(name),
      message:
        "`land` cannot change once a project is planned: its work would be split between two branches.",
      fix: `Set \`land: ${pinned.spec.land}\` again, or plan the spec under another name.`,
    });
  }

  const losses = findLosses(pinned.spec, spec);
  const asked = pinned.proposal && findGate(journal, pinned.proposal.gate);
  if (losses.length === 0 || asked?.answer?.choice === "approve") {
    const kept = spec.decisions.map((decision) => decisionGate(name, decision).id);
    const earlier = pinned.spec.decisions.map((decision) => decisionGate(name, decision).id);
    for (const id of earlier.filter((each) => !kept.includes(each))) closeGate(desk, id);
    pin(desk, { spec, digest, base: pinned.base, approvedBy: asked?.id });
  } else if (asked === undefined) {
    const question = shrinkGate(name, losses, digest, journal.head().seq);
    openGate(desk, question);
    recordProjectEvent(journal, {
      type: "project.proposed",
      project: name,
      proposal: { digest, gate: question.id },
    });
  }
}

function pin(desk: Desk, contract: { spec: Spec; digest: string; base: string; approvedBy?: string }): void {
  const { journal, name } = desk;
  recordProjectEvent(journal, { type: "project.pinned", project: name, ...contract });
  // As the journal has them, which is how every later reader derives the gates' ids.
  for (const decision of findProject(journal, name).spec.decisions)
    openGate(desk, decisionGate(name, decision));
}

function openGate({ journal, operator, name }: Desk, question: Question): void {
  const state = readGate(journal, question.id)?.state;
  if (state === "open" || state === "answered") return;
  const gate = { ...question, operator: operator.fingerprint };
  journal.append<GateEvent>(streamOf(name), [{ type: "gate.opened", gate }]);
}

function closeGate({ journal, name }: Desk, id: string): void {
  journal.append<GateEvent>(streamOf(name), [{ type: "gate.closed", id }]);
}
