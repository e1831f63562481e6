import { isDone } from "../../../src/engine/state/task-record.ts";
import { uphold } from "./uphold.ts";

const LAW = "A task is done only on evidence for its current contract";

/** For a task whose record an event has just changed. */
export function checkProgress(world, task, before, spec) {
  const { git, judged, certified, approved } = world;
  if (task.queued !== undefined && before?.queued === undefined) {
    const { tree, commit, message } = task.work;
    const isProved = judged.has(`${task.digest} ${tree}`) || certified.has(commit);
    uphold(isProved && message === task.digest, LAW, `${task.id} is queued`);
    const isApproved = approved.has(`${task.digest} ${tree}`) || certified.has(commit);
    uphold(isApproved || !spec.contract.needsApproval, "Only approved work is integrated", task.id);
  }
  if (!isDone(task) || (task.state === before?.state && task.digest === before.digest)) return;

  if (task.state === "verified") {
    uphold(
      spec.contract.manual || judged.has(`${task.digest} ${task.work?.tree}`),
      LAW,
      `${task.id} is verified`,
    );
    return;
  }
  uphold(certified.has(task.commit) && git.read(task.commit).digest === task.digest, LAW, `${task.id} is in`);
  const { head, hasTargetMoved } = world.journal.run;
  const branch = task.state === "landed" ? head.landed : head.tip;
  uphold(hasTargetMoved || git.isAncestor(task.commit, branch), "A commit is where its task says", task.id);
}
