import { BRANCH, type Command, commandsToAbort } from "./decide/commands.ts";
import { decide } from "./decide/decide.ts";
import type { Situation } from "./decide/situation.ts";
import { perform } from "./perform.ts";
import type { RunContext } from "./run-context.ts";
import type { RunLog } from "./run-log.ts";

// How soon an answer, a cancel or the end of a wait is noticed.
const POLL_MS = 100;

interface UnderWay {
  controller: AbortController;
  settled: Promise<void>;
}

/**
 * The engine's loop: decide, write, perform, until the run attempt has an ending.
 * It rejects on a fault of the machine, such as a full disk, once everything under way has stopped.
 */
export async function driveRun(context: RunContext, log: RunLog, interrupt: AbortSignal): Promise<void> {
  const { state, settings } = context;
  const underWay = new Map<string, UnderWay>();
  const faults: unknown[] = [];
  let wake = (): void => {};

  function launch(command: Command): void {
    const controller = new AbortController();
    const settled = perform(context, command, controller.signal)
      .then(
        (events) => log.note(...events),
        (error: unknown) => {
          if (error !== controller.signal.reason) faults.push(error);
        },
      )
      .finally(() => {
        underWay.delete(command.key);
        // While the merge queue is busy, a judgement can share the next write to the journal.
        if (command.do !== "judge" || !underWay.has(BRANCH)) wake();
      });
    underWay.set(command.key, { controller, settled });
  }

  function situationAt(now: number): Situation {
    const stopReason = interrupt.aborted ? String(interrupt.reason) : undefined;
    return {
      state,
      policy: settings.policy,
      now,
      today: context.today(),
      busy: new Set(underWay.keys()),
      stopReason,
    };
  }

  function step(): void {
    let commands: Command[] = [];
    log.commit((now) => {
      const decision = decide(situationAt(now));
      commands = decision.commands;
      return decision.events;
    });
    for (const command of commands) launch(command);
    for (const key of commandsToAbort(situationAt(Date.now()))) underWay.get(key)?.controller.abort();
  }

  function abortAll(): void {
    for (const { controller } of underWay.values()) controller.abort();
  }

  // At once, as a second Ctrl-C may end this process before its next step.
  interrupt.addEventListener("abort", abortAll);
  try {
    for (step(); state.run.ending === undefined; step()) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, POLL_MS);
        wake = () => {
          clearTimeout(timer);
          // After the I/O that is ready, so that commands which end together share one write.
          setImmediate(resolve);
        };
      });
      if (faults.length > 0) throw faults[0];
    }
  } finally {
    abortAll();
    await Promise.all([...underWay.values()].map(({ settled }) => settled));
  }
}
