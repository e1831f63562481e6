import { answerCommand } from "../gates/gate.ts";
import { flagsFor, type QueueTask } from "../queues/queue-task.ts";
import type { Facts, ItemStanding } from "./assess-items.ts";
import { specFileOf } from "./project-names.ts";
import type { Acceptance, Finding } from "./project-record.ts";

/** Something that only a person can clear, and exactly how. */
export interface Blocker {
  subject: string;
  reason: string;
  unblock: string;
  gate?: string;
}

export function findBlockers(facts: Facts, items: ItemStanding[], acceptance?: Acceptance): Blocker[] {
  const decisions = facts.decisions
    .filter(({ gate }) => gate.answer === undefined)
    .map(({ id, question, authority, gate }) => ({
      subject: id,
      reason: `${authority} must decide: ${question}`,
      unblock: `Run \`pawl gate answer ${gate.id} "YOUR ANSWER"\`.`,
      gate: gate.id,
    }));
  const { message, fix = "Correct the setup." } = acceptance?.setupFailure ?? {};

  return [
    ...blockersOfSpec(facts),
    ...decisions,
    ...items.flatMap((standing) => blockersOfItem(facts, standing)),
    ...(message === undefined ? [] : [{ subject: "setup", reason: message, unblock: fix }]),
    ...(acceptance?.findings ?? []).flatMap(blockersOfFinding),
  ];
}

function blockersOfFinding({ requirement, obstacle }: Finding): Blocker[] {
  if (obstacle === undefined) return [];
  return [{ subject: requirement, reason: obstacle.message, unblock: obstacle.fix ?? "Clear the cause." }];
}

function blockersOfSpec({ project, drift, proposal }: Facts): Blocker[] {
  const subject = specFileOf(project.name);
  if (drift?.problems !== undefined)
    return [{ subject, reason: drift.problems, unblock: `Correct ${subject}.` }];
  if (proposal === undefined || proposal.answer?.choice === "approve") return [];

  const reason = `It promises less than the pinned contract. ${proposal.detail}`;
  if (proposal.answer !== undefined)
    return [{ subject, reason, unblock: `The change was rejected. Undo it in ${subject}.` }];
  return [{ subject, reason, unblock: `Run ${answerCommand(proposal)}.`, gate: proposal.id }];
}

function blockersOfItem(facts: Facts, { item, state, task, isFollowUp }: ItemStanding): Blocker[] {
  const isBlocked = state === "waiting" || (state === "stopped" && !isFollowUp);
  if (!isBlocked || task === undefined) return [];
  const why = task.parking ? `It is parked: ${task.parking.reason}` : task.judgement?.summary;
  const reason = [why, ...(facts.refusals.get(task.id) ?? [])].join(" ");
  return [{ subject: item.id, reason, unblock: unblockOf(facts, item.id, task), gate: task.judgement?.gate }];
}

function unblockOf({ project }: Facts, item: string, task: QueueTask): string {
  const rewrite = `change item ${item} in ${specFileOf(project.name)}, which gives it a new task`;
  const { outcome, gate } = task.judgement ?? {};
  if (gate !== undefined && task.state === "waiting") return `Run \`pawl gate show ${gate}\`, and answer it.`;
  if (outcome === "needs_revision")
    return `Run \`pawl queue revision-next ${flagsFor(task)} --tactic "..." --force\`, or ${rewrite}.`;
  if (outcome === "rejected" || outcome === "superseded") return `To try again, ${rewrite}.`;
  return `Clear the cause, then run \`pawl queue requeue ${flagsFor(task)}\`.`;
}
