import { isDone, isSettled } from "../../../src/engine/state/task-record.ts";
import { uphold } from "./uphold.ts";

/** Reads the journal's tables, and none of the scheduler's own indexes. */
export function checkAttemptStart(world, { task: id, attempt }, specs, allowed) {
  const { journal, policy, now } = world;
  const { needs, wave, contract } = specs.get(id);
  const others = [...journal.tasks.values()].filter((task) => task.id !== id);
  const open = others.filter(({ isAttemptOpen }) => isAttemptOpen);
  const areNeedsMet = (list) => list.every((need) => isDone(journal.tasks.get(need)));

  uphold(!world.agents.has(`${id}/${attempt.id}`), "No agent is invoked twice for one attempt", id);
  uphold(open.length < policy.jobs, "No more attempts run than there are jobs", id);
  uphold(!open.some((task) => task.attempt.slot === attempt.slot), "A slot holds one attempt", id);
  uphold(areNeedsMet(needs), "A task starts after those that it needs", id);
  uphold(!contract.manual, "No agent does a person's task", id);
  uphold(!journal.run.isCanceled, "Nothing starts in a canceled run", id);
  uphold(!(journal.run.providers[attempt.provider]?.parkedUntil > now), "A parked provider rests", id);

  for (const other of others.filter((task) => !isSettled(task))) {
    const spec = specs.get(other.id);
    uphold(!(spec.wave < wave), "A wave starts when the earlier ones are settled", id);
    const isAtWork = ["running", "verifying"].includes(other.state) && areNeedsMet(spec.needs);
    const sharesFile = spec.contract.files.some((file) => contract.files.includes(file));
    uphold(!(isAtWork && sharesFile), "Tasks that name one file do not overlap", id);
  }

  const today = journal.today(now);
  for (const [scope, key, spentUsd] of [
    ["task", `budget:task:${id}`, journal.tasks.get(id).spentUsd],
    ["run", "budget:run", journal.run.spentUsd],
    ["day", `budget:day:${today.date}`, today.spentUsd],
  ]) {
    const limitUsd = Math.max(policy.budget[scope] ?? Number.POSITIVE_INFINITY, allowed.get(key) ?? 0);
    uphold(spentUsd < limitUsd, "No attempt starts on a spent budget", key);
  }
}
