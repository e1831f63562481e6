import { uphold } from "./uphold.ts";

/** Keeps its own record of what the operator was asked and has allowed. */
export function watchAuthority(world) {
  const asked = new Map();
  /** Answers that have not been acted on, by their gate's key. */
  const answers = new Map();
  /** Raised budgets, by their gate's key. */
  const allowed = new Map<string, number>();
  const canceled = new Map<string, string>();

  function useAnswer(key: string, choice: string) {
    const answer = answers.get(key);
    const isForThis =
      answer?.choice === choice && answer.digest === world.journal.tasks.get(answer.task)?.digest;
    uphold(isForThis, "An answer acts once, and only for what was asked", `${choice} for ${key}`);
    answers.delete(key);
  }

  const watchers = {
    "gate.opened"({ gate }) {
      uphold(!asked.has(gate.id), "A gate's id is never used again");
      asked.set(gate.id, {
        key: gate.key,
        task: gate.task,
        digest: world.journal.tasks.get(gate.task)?.digest,
      });
    },
    "gate.answered": ({ id, answer }) => answers.set(asked.get(id).key, { ...asked.get(id), ...answer }),
    "gate.closed": ({ id }) => answers.delete(asked.get(id).key),
    "budget.raised"({ key, ceilingUsd }) {
      useAnswer(key, "continue");
      allowed.set(key, ceilingUsd);
    },
    "task.decided"({ task, approval }) {
      useAnswer(`task:${task}`, approval.choice);
      const { digest } = world.journal.tasks.get(task);
      if (approval.choice === "approve") world.approved.add(`${digest} ${approval.subject.tree}`);
    },
    "task.released": ({ task, answer }) => answer !== undefined && useAnswer(`task:${task}`, "reply"),
    "task.verified": ({ task, reason }) => /operator/.test(reason) && useAnswer(`task:${task}`, "done"),
    "task.ended"({ task }) {
      const { state, digest } = world.journal.tasks.get(task);
      if (state === "canceled") canceled.set(task, digest);
    },
    "task.removed": ({ task }) => canceled.delete(task),
    "task.defined"({ task, spec, isFresh }) {
      if (isFresh) allowed.delete(`budget:task:${task}`);
      if (canceled.get(task) !== spec.digest) canceled.delete(task);
    },
    "run.start"({ resumes }) {
      if (resumes) return;
      allowed.clear();
      canceled.clear();
    },
    "branch.synced"({ placements }) {
      // Its commit was already made.
      for (const { task } of placements) canceled.delete(task);
    },
    "batch.integrated"({ commits }) {
      for (const { task } of commits) canceled.delete(task);
    },
    "attempt.started": ({ task }) => uphold(!canceled.has(task), "A cancel holds until the run ends", task),
  };
  return { allowed, observe: (event) => watchers[event.type]?.(event) };
}
