import type { EngineEvent } from "../state/events.ts";
import { accountFor } from "./account.ts";
import { planAdvance } from "./advance.ts";
import { actOnAnswers, releaseWaitingTasks, withdrawStaleGates } from "./answers.ts";
import { type Command, nextCommands, TARGET } from "./commands.ts";
import { cancelTasks, routeFailures, skipDependents } from "./failures.ts";
import { chooseAgent } from "./providers.ts";
import { startNextTask } from "./schedule.ts";
import { isStopping, type Rule, type Situation } from "./situation.ts";

interface Decision {
  /** Already applied to the state. They must be in the journal before any command starts. */
  events: EngineEvent[];
  commands: Command[];
}

/** With nothing left to land, an integrated task is on the target. */
const markLanded: Rule = ({ state }) => {
  const { head, hasTargetMoved } = state.run;
  if (head === undefined || hasTargetMoved || head.tip !== head.landed) return [];
  const tasks = state.inState("integrated").map(({ id }) => id);
  return tasks.length === 0 ? [] : [{ type: "advance.done", to: head.tip, tasks }];
};

/** A task that left the plan stays only until its agent has been stopped and its work saved. */
const removeDeparted: Rule = ({ state }) => {
  // A run that is taken up only to be canceled has no specs, though its tasks have not left.
  if (state.run.isCanceled) return [];
  const departed = state
    .inState("superseded")
    .filter(({ id, isAttemptOpen }) => !isAttemptOpen && !state.findSpec(id));
  return departed.map(({ id }) => ({ type: "task.removed", task: id }));
};

// In order of precedence.
const RULES: Rule[] = [
  cancelTasks,
  actOnAnswers,
  withdrawStaleGates,
  routeFailures,
  skipDependents,
  releaseWaitingTasks,
  markLanded,
  removeDeparted,
  startNextTask,
];

/** Takes the state as far as it goes without side effects, and says which ones come next. */
export function decide(situation: Situation): Decision {
  const { state, now, busy } = situation;
  const events: EngineEvent[] = [];
  const record = (batch: EngineEvent[]): boolean => {
    for (const event of batch) state.apply(event, now);
    events.push(...batch);
    return batch.length > 0;
  };
  let hasChanged = true;
  while (hasChanged) hasChanged = RULES.some((rule) => record(rule(situation)));

  const commands = nextCommands(situation);
  const isOver =
    commands.length === 0 && [...busy].every((key) => key === TARGET) && !hasReasonToWait(situation);
  const advance = busy.has(TARGET) ? "later" : planAdvance(situation, isOver);
  if (advance === "now" || advance === "last-try") {
    commands.push({ do: "advance", key: TARGET, isLastTry: advance === "last-try" });
  }
  if (isOver && advance === "never") {
    record([{ type: "run.done", attempt: state.run.attempt, ...accountFor(situation) }]);
  }
  return { events, commands };
}

/** Time lifts a provider's limit, and a person at the terminal may answer a gate. */
function hasReasonToWait(situation: Situation): boolean {
  const { state, policy } = situation;
  if (isStopping(situation)) return false;
  if (policy.waitsForGates && Object.keys(state.run.gates).length > 0) return true;
  if (state.run.head === undefined) return false;
  return (
    state.inState("waiting").some(({ waitingOn }) => waitingOn?.gate === undefined) ||
    state.agenda.ready.some((task) => chooseAgent(situation, task) === undefined)
  );
}
