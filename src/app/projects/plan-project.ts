import { InputError } from "../../core/errors.ts";
import { requireOperator } from "../../gates/operator.ts";
import { moveBranch } from "../../git/move-branch.ts";
import { branchRef, resolveCommit } from "../../git/refs.ts";
import { openRepository, type Repository } from "../../git/repository.ts";
import { noticeOfGate } from "../../outbox/gate-notices.ts";
import type { Audience } from "../../outbox/notice.ts";
import { queueNotices } from "../../outbox/queue-notices.ts";
import { adoptSpec } from "../../projects/adopt-spec.ts";
import type { Facts } from "../../projects/assess-items.ts";
import { gatherFacts } from "../../projects/gather-facts.ts";
import { linkTasks } from "../../projects/link-tasks.ts";
import { queueOf, specFileOf, streamOf } from "../../projects/project-names.ts";
import { branchOf, type ProjectRecord } from "../../projects/project-record.ts";
import { findProject, readProject } from "../../projects/project-store.ts";
import { readSpec } from "../../projects/spec/read-spec.ts";
import { chooseTarget } from "../preflight/choose-target.ts";
import { openQueue } from "../queues/open-queue.ts";
import type { Session } from "../session.ts";
import { readSurroundings } from "./survey-project.ts";

/** Refuses a spec that is unsound or missing, and pins it if the project is new. It opens the journal for writing. */
export async function openProject(session: Session, name: string, onto: string | undefined): Promise<void> {
  const spec = readSpec(session.place.root, name);
  if (spec instanceof InputError) throw spec;
  const pinned = readProject(session.journal, name);
  if (pinned !== undefined && onto !== undefined && onto !== pinned.base) {
    throw new InputError({
      message: `Project ${name} was planned on ${pinned.base}.`,
      fix: "Drop --onto, or plan the spec under another name.",
    });
  }
  if (pinned !== undefined) return;
  if (spec === undefined) {
    throw new InputError(
      {
        file: specFileOf(name),
        message: "There is no such spec.",
        fix: `Write one with \`pawl project intake --name ${name} --brief "..."\`.`,
      },
      "not-found",
    );
  }

  const repository = await openRepository(session.place);
  const { config } = await openQueue(session, { queue: queueOf(name) });
  const base = await chooseTarget(repository, onto ?? config.onto);
  if ((await resolveCommit(repository, branchRef(base))) === undefined) {
    throw new InputError({
      message: `The branch ${base} has no commit for the project to start from.`,
      fix: "Commit the spec there, or name another branch with --onto.",
    });
  }
  adoptSpec(
    { journal: session.createJournal(), operator: requireOperator(session.places), name },
    spec,
    base,
  );
}

/** Brings the contract and the queue into step with the spec. Doing so twice changes nothing. */
export async function syncProject(session: Session, name: string, audience: Audience): Promise<Facts> {
  const { journal, places } = session;
  const repository = await openRepository(session.place);
  await startBranch(repository, findProject(journal, name));
  const surroundings = await readSurroundings(session, name);
  const { spec } = surroundings;
  const desk = { journal, operator: requireOperator(places), name };

  return journal.transaction(() => {
    // A spec that is being edited must not stop the work under the pinned contract.
    if (spec !== undefined && !(spec instanceof InputError))
      adoptSpec(desk, spec, findProject(journal, name).base);
    linkTasks(journal, gatherFacts(journal, name, surroundings));

    const facts = gatherFacts(journal, name, surroundings);
    const gates = [...facts.decisions.map(({ gate }) => gate), ...(facts.proposal ? [facts.proposal] : [])];
    const open = gates.filter(({ state }) => state === "open");
    const notices = open.map((gate) => noticeOfGate(streamOf(name), `Project ${name}`, gate));
    queueNotices(journal, audience, notices);
    return facts;
  });
}

async function startBranch(repository: Repository, project: ProjectRecord): Promise<void> {
  const branch = branchOf(project);
  const exists = async (): Promise<boolean> =>
    (await resolveCommit(repository, branchRef(branch))) !== undefined;
  if (await exists()) return;

  const to = await resolveCommit(repository, branchRef(project.base));
  const obstacle =
    to === undefined
      ? { reason: `${project.base} is gone`, fix: "Restore that branch" }
      : await moveBranch(repository, { branch, to });
  // Another process may have been first.
  if (obstacle === undefined || (await exists())) return;
  throw new InputError({ message: `${branch} cannot be made: ${obstacle.reason}.`, fix: `${obstacle.fix}.` });
}
