import { InputError } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { specFileOf } from "../../projects/project-names.ts";
import { listProjectNames, readProject } from "../../projects/project-store.ts";
import { readSpec } from "../../projects/spec/read-spec.ts";
import type { Session } from "../session.ts";
import { asProblems, type Observation } from "../upkeep/finding.ts";
import { listSpecNames } from "./survey-project.ts";

/** Doctor's findings on every spec, and on every planned project that has lost its own. */
export function examineProjects(session: Session): Observation[] {
  const names = new Set([...listSpecNames(session), ...listProjectNames(session.journal)]);
  return [...names].sort().flatMap((name) => examineProject(session, name));
}

function examineProject({ place, journal }: Session, name: string): Observation[] {
  const spec = readSpec(place.root, name);
  if (spec instanceof InputError) return asProblems(spec);
  if (spec === undefined) {
    const message = `${name}: ${specFileOf(name)} is gone, so its pinned contract stands.`;
    return [{ status: "warning", message, fix: "Restore the file to amend the project." }];
  }
  const parts = `${count(spec.requirements.length, "requirement")}, ${count(spec.backlog.length, "item")}`;
  const note = readProject(journal, name) === undefined ? "; not planned yet" : "";
  return [{ status: "ok", message: `${name}: ${parts}${note}` }];
}
