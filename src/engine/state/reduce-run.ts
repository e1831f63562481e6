import { type EngineEvent, type EventOf, noteFlaky, usageIn } from "./events.ts";
import { type Head, type PendingGate, type RunRecord, taskBudgetKey } from "./run-record.ts";
import { addSpend, NO_SPEND } from "./spend.ts";

type Update = Partial<RunRecord>;

/** Returns the same record when the event does not concern the run as a whole. */
export function reduceRun(run: RunRecord, event: EngineEvent, at: number): RunRecord {
  if (event.type === "run.start") return startRun(run, event, at);
  const update = updateLife(run, event, at) ?? updateLanding(run, event, at) ?? updateGates(run, event);
  return update === undefined ? run : { ...run, ...update };
}

export function startRun(earlier: RunRecord | undefined, event: EventOf<"run.start">, at: number): RunRecord {
  const resumed = event.resumes ? earlier : undefined;
  return {
    ...event.facts,
    attempt: event.attempt,
    resumes: event.resumes,
    startedAt: at,
    isCanceled: resumed?.isCanceled ?? false,
    hasTargetMoved: false,
    withdrawn: earlier?.withdrawn,
    inheritedRed: earlier?.inheritedRed ?? [],
    droppedChecks: resumed?.droppedChecks ?? [],
    flakyChecks: resumed?.flakyChecks ?? [],
    batches: earlier?.batches ?? 0,
    suspects: [],
    moveIntent: earlier?.moveIntent,
    gates: earlier?.gates ?? {},
    gatesOpened: earlier?.gatesOpened ?? 0,
    providers: event.providers,
    ceilings: resumed?.ceilings ?? {},
    spend: earlier?.spend ?? NO_SPEND,
    spentUsd: resumed?.spentUsd ?? 0,
  };
}

function updateLife(run: RunRecord, event: EngineEvent, at: number): Update | undefined {
  switch (event.type) {
    case "run.done":
      return { ending: { outcome: event.outcome, summary: event.summary, next: event.next }, endedAt: at };
    case "run.canceled":
      return { isCanceled: true };
    case "run.blocked":
      return { blocker: event.failure };
    case "provider.parked":
      return {
        providers: {
          ...run.providers,
          [event.provider]: { parkedUntil: event.until, strikes: event.strikes },
        },
      };
    case "budget.raised":
      return { ceilings: { ...run.ceilings, [event.key]: event.ceilingUsd } };
    case "task.defined":
      return redefine(run, event);
    case "attempt.ended":
      return { ...charge(run, event), ...forgive(run, event, at) };
    case "review.ended":
      return charge(run, event);
    case "check.ran":
      return event.evidence.verdict === "flaky" ? noteFlaky(run, event) : undefined;
    default:
      return undefined;
  }
}

/** No final check has seen this contract, and a budget that was raised for an earlier ladder ends with it. */
function redefine(run: RunRecord, { task, isFresh }: EventOf<"task.defined">): Update | undefined {
  const { [taskBudgetKey(task)]: raised, ...others } = run.ceilings;
  if (isFresh && raised !== undefined) return { finalTip: undefined, ceilings: others };
  return run.finalTip === undefined ? undefined : { finalTip: undefined };
}

function charge(run: RunRecord, event: EngineEvent): Update {
  const usage = usageIn(event);
  return usage ? { spend: addSpend(run.spend, usage), spentUsd: run.spentUsd + (usage.costUsd ?? 0) } : {};
}

/** A provider that serves an attempt to its end starts with a clean slate. */
function forgive(run: RunRecord, { provider, end }: EventOf<"attempt.ended">, at: number): Update {
  const { [provider]: state, ...others } = run.providers;
  return end.how === "finished" && state !== undefined && state.parkedUntil <= at
    ? { providers: others }
    : {};
}

function updateLanding(run: RunRecord, event: EngineEvent, at: number): Update | undefined {
  const moveHead = (update: Partial<Head>): Head | undefined => run.head && { ...run.head, ...update };
  switch (event.type) {
    case "branch.synced": {
      const { head, droppedChecks, withdrawals = 0 } = event;
      const inheritedRed = head.tip === head.landed ? head.red : stillRed(run, head.red);
      return {
        head,
        inheritedRed,
        droppedChecks,
        hasTargetMoved: (run.withdrawn?.length ?? 0) > withdrawals,
        suspects: [],
        moveIntent: undefined,
      };
    }
    case "target.moved":
      return { hasTargetMoved: true };
    case "contract.withdrawn":
      return { hasTargetMoved: true, withdrawn: [...(run.withdrawn ?? []), event.digest] };
    case "batch.refused":
      return { suspects: event.tasks };
    case "batch.integrated":
      return {
        head: moveHead({ tip: event.tip, red: event.red }),
        inheritedRed: stillRed(run, event.red),
        batches: event.batch,
        // A batch on a synced branch replaces, in git, the tip that held them.
        withdrawn: run.hasTargetMoved ? run.withdrawn : undefined,
        suspects: run.suspects.filter((id) => !event.commits.some(({ task }) => task === id)),
      };
    case "task.failed":
      // The culprit is found, so the rest may go together again.
      return run.suspects.includes(event.task) ? { suspects: [] } : undefined;
    case "advance.started":
      // A contract was withdrawn just before: the move is off.
      return run.hasTargetMoved ? undefined : { moveIntent: { from: event.from, to: event.to, at } };
    case "advance.blocked": {
      const { obstacle, tip, isLastTry } = event;
      const tries = (run.obstacle?.tries ?? 0) + 1;
      return { moveIntent: undefined, obstacle: { ...obstacle, tip, tries, at, isLastTry } };
    }
    case "advance.done":
      return {
        moveIntent: undefined,
        obstacle: undefined,
        head: moveHead({ landed: event.to, target: event.to }),
      };
    case "final.checked":
      return {
        finalTip: event.tip,
        head: moveHead({ red: [...new Set([...(run.head?.red ?? []), ...event.red])] }),
      };
    default:
      return undefined;
  }
}

function stillRed({ inheritedRed }: RunRecord, red: string[]): string[] {
  return inheritedRed.filter((check) => red.includes(check));
}

function updateGates(run: RunRecord, event: EngineEvent): Update | undefined {
  const change = (key: string | undefined, update: Partial<PendingGate>): Update | undefined => {
    const pending = key === undefined ? undefined : run.gates[key];
    return pending && { gates: { ...run.gates, [pending.gate.key]: { ...pending, ...update } } };
  };
  switch (event.type) {
    case "gate.opened":
      return {
        gates: { ...run.gates, [event.gate.key]: { gate: event.gate } },
        gatesOpened: run.gatesOpened + 1,
        // The gate stands for the blocker from here on.
        blocker: event.gate.key === BLOCKER_GATE ? undefined : run.blocker,
      };
    case "budget.offered":
      return change(event.key, { ceilingUsd: event.ceilingUsd });
    case "gate.answered":
      return change(Object.values(run.gates).find(({ gate }) => gate.id === event.id)?.gate.key, {
        answer: event.answer,
      });
    case "gate.closed":
      return {
        gates: Object.fromEntries(Object.entries(run.gates).filter(([, { gate }]) => gate.id !== event.id)),
      };
    default:
      return undefined;
  }
}

/** The key of the gate that holds up the whole run. */
export const BLOCKER_GATE = "run";
