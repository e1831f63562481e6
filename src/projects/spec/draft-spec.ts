import { isMap, parseDocument } from "yaml";
import { type Draft, type Drafter, redraftUntilSound } from "../../plans/draft/redraft.ts";
import { DIMENSIONS, type ProjectType } from "./project-types.ts";
import { parseSpec } from "./read-spec.ts";
import { COMPLETION_RULE } from "./spec-schema.ts";

interface Intake {
  file: string;
  brief: string;
  type: ProjectType;
}

/** Every blank fails validation, so a skeleton cannot be run as it is. */
const FORM = `# What a user can see or do once the whole project is done.
outcome: ""

scope:
  # The capabilities that it delivers, and those that it leaves out on purpose.
  in: []
  out: []

# All that must be true at the end.
requirements:
  - id: R1
    text: ""
    # functional, operational, security, data or deployment
    kind: functional
    # The backlog items that deliver it.
    items: [B1]
    # A command that exits 0 on the final tree only if the requirement is met.
    check: ""
    # Files that the final tree must hold as evidence.
    evidence: []

# The work, in order. Each item is one task for an agent.
backlog:
  - id: B1
    title: ""
    goal: ""
    milestone: ""
    # Earlier items that must be done first.
    needs: []
    files: []
    # Commands that fail before the item is done, and pass after.
    checks: []

# What only a person can settle, each as { id, question, authority, blocks: [item ids] }.
decisions: []

# Finished items and milestones never complete the project. Only its requirements' checks do.
completion: ${COMPLETION_RULE}
`;

export function skeletonOf(intake: Intake): Draft {
  return { text: addIntake(`# Worth a requirement: ${DIMENSIONS[intake.type]}.\n\n${FORM}`, intake) };
}

export async function draftSpec(drafter: Drafter, intake: Intake): Promise<Draft> {
  const { text, problems } = await redraftUntilSound(drafter, {
    noun: "spec",
    instructions: [
      "The spec is YAML: a project's completion contract and its backlog. Coding agents will do the items unattended, one after another, and each must leave the tests passing. The project is complete only when every requirement's check passes on the final tree.",
      "Cover the whole brief, and not only a first milestone. Put out of scope only what the brief does not ask for. Add operational, security, data and deployment requirements where they apply. Where the brief leaves open a choice that is a person's to make, list a decision and do not guess.",
      `For a project of this type, consider: ${DIMENSIONS[intake.type]}.`,
    ],
    brief: intake.brief,
    form: FORM,
    validate: (draft) => parseSpec(draft, intake.file),
  });
  return { text: problems === undefined ? addIntake(text, intake) : text, problems };
}

/** The user's own words and choices are not the agent's to write. */
function addIntake(text: string, { brief, type }: Intake): string {
  const document = parseDocument(text);
  if (!isMap(document.contents)) return text;
  for (const [key, value] of Object.entries({ land: false, type, brief })) document.set(key, value);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
