import { watchAuthority } from "./authority.ts";
import { checkEnding } from "./endings.ts";
import { checkProgress } from "./evidence.ts";
import { checkAttemptStart } from "./scheduling.ts";
import { uphold } from "./uphold.ts";

const ONE_ENDING = "Each run attempt has exactly one ending";

/** Returns the journal's observer, which checks the laws at every event. */
export function watchEvents(world) {
  const authority = watchAuthority(world);
  const specs = new Map();

  const watchers = {
    "run.start"({ attempt }, { run }) {
      uphold(run === undefined || (run.ending !== undefined && attempt === run.attempt + 1), ONE_ENDING);
      specs.clear();
    },
    "run.done"(event, { run }) {
      uphold(run.ending === undefined && event.attempt === run.attempt, ONE_ENDING);
      checkEnding(world, event, specs);
    },
    "task.defined": ({ task, spec }) => specs.set(task, spec),
    "task.reopened"({ task }) {
      const { digest } = specs.get(task);
      world.regressions.set(digest, (world.regressions.get(digest) ?? 0) + 1);
    },
    "attempt.started": (event) => checkAttemptStart(world, event, specs, authority.allowed),
  };

  return (event, before) => {
    for (const what of coverageOf(event)) world.reach(what);
    watchers[event.type]?.(event, before);
    authority.observe(event);
    for (const [id, earlier] of before.tasks) {
      const task = world.journal.tasks.get(id);
      const isStillOpen = task?.isAttemptOpen && task.attempt.id === earlier?.attempt?.id;
      const isKept = !earlier?.isAttemptOpen || isStillOpen || event.type === "attempt.ended";
      uphold(isKept, "An attempt stays open until it has an ending", id);
      if (task !== undefined) checkProgress(world, task, earlier, specs.get(id));
    }
  };
}

function coverageOf(event): string[] {
  const failure = event.failure ?? event.end?.failure;
  if (event.type === "task.repair") return [`repair: ${event.repair}`];
  if (failure !== undefined) return [`failure: ${failure.kind}`];
  if (event.type === "run.done") return [`outcome: ${event.outcome}`];
  if (event.type === "task.ended") return [`task: ${event.state}`];
  if (event.type === "gate.opened") return [`gate: ${event.gate.kind}`];
  if (event.type === "gate.answered") return [`answer: ${event.answer.choice}`];
  if (event.type === "branch.synced") return event.placements.map(({ is }) => `placed: ${is}`);
  if (event.type === "attempt.started") return [`agent: ${event.attempt.agent.name}`];
  return [`event: ${event.type}`];
}
