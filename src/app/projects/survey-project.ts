import { join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { listSome } from "../../core/text.ts";
import { branchRef, resolveCommit, treeOf } from "../../git/refs.ts";
import { openRepository } from "../../git/repository.ts";
import { listFolder } from "../../process/files.ts";
import type { Facts } from "../../projects/assess-items.ts";
import { gatherFacts, type Surroundings } from "../../projects/gather-facts.ts";
import { projectNameSchema } from "../../projects/name-schema.ts";
import { queueOf, SPECS_FOLDER } from "../../projects/project-names.ts";
import { branchOf, type ProjectRecord } from "../../projects/project-record.ts";
import { findProject } from "../../projects/project-store.ts";
import { readSpec } from "../../projects/spec/read-spec.ts";
import { openQueue } from "../queues/open-queue.ts";
import type { Session } from "../session.ts";

export function listSpecNames({ place }: Session): string[] {
  const files = listFolder(join(place.root, SPECS_FOLDER)).filter((file) => file.endsWith(".yaml"));
  return files.map((file) => file.slice(0, -".yaml".length));
}

/** The project that `--project` names, else the only one with a spec. */
export function chooseProject(session: Session, named: string | undefined): string {
  if (named !== undefined) return named;
  const names = listSpecNames(session);
  const [only] = names;
  if (names.length === 1 && projectNameSchema.safeParse(only).success) return String(only);
  throw new InputError(
    only === undefined
      ? { message: `There is no spec in ${SPECS_FOLDER}.`, fix: "Write one with `pawl project intake`." }
      : { message: `The specs are ${listSome(names)}.`, fix: "Name one with --project." },
  );
}

export async function readSurroundings(session: Session, name: string): Promise<Surroundings> {
  const { config } = await openQueue(session, { queue: queueOf(name) });
  const tip = await readTip(session, findProject(session.journal, name));
  return { spec: readSpec(session.place.root, name), tip, limits: config.revisions };
}

/** It changes nothing, and runs no check. */
export async function surveyProject(session: Session, name: string): Promise<Facts> {
  return gatherFacts(session.journal, name, await readSurroundings(session, name));
}

/** Once the user has merged the project's branch and deleted it, theirs holds the final tree. */
async function readTip({ place }: Session, project: ProjectRecord): Promise<Facts["tip"]> {
  const repository = await openRepository(place);
  for (const branch of [branchOf(project), project.base]) {
    const commit = await resolveCommit(repository, branchRef(branch));
    if (commit !== undefined) return { branch, commit, tree: await treeOf(repository, commit) };
  }
  return undefined;
}
