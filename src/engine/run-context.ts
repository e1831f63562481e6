import type { AgentChoice } from "../agents/types.ts";
import type { Places } from "../config/places.ts";
import type { ActionPatterns } from "../core/action-classes.ts";
import type { Check, TaskSpec } from "../core/contract.ts";
import type { Move, Obstacle } from "../git/move-branch.ts";
import type { Repository } from "../git/repository.ts";
import type { Change } from "../git/trees.ts";
import type { Policy, Situation } from "./decide/situation.ts";
import type { Executor } from "./executor.ts";
import type { EngineEvent } from "./state/events.ts";
import type { RunState } from "./state/run-state.ts";

/** Asked before a task is integrated. Returns why its changes may not land, if they may not. */
export type LandingGuard = (task: TaskSpec, changes: Change[]) => string | undefined;

/** What a way in pins when it starts a run. */
export interface RunSettings {
  policy: Policy;
  /** What every agent reads before its task. It is read for each prompt, so a getter can keep it current. */
  background: string;
  /** The repository's checks. */
  checks: Check[];
  /** Checks that later work is held to. They may fail now, but no task may weaken one. */
  laterChecks?: Check[];
  /** The same, for commands that may have effects, as a deploy has. Judging never runs them. */
  sealedChecks?: Check[];
  /** Stands for all else that a check's result depends on. A pass is reused only under the same one. */
  environmentKey: string;
  /** `auto`: only for the two rulings, and for a task with no check of its own. */
  review?: { agent: AgentChoice; when: "auto" | "always" };
  guards: LandingGuard[];
  /** Asked before the target moves, since a rule may have come into force after the work was integrated. */
  vetAdvance?(move: Move): Promise<Obstacle | undefined>;
  /** What needs a person's confirmation. Absent: nothing does. */
  confirms?: {
    commands: ActionPatterns;
    /** Text in a failed check's output which shows that it lacks a permission. */
    checkErrors: string[];
  };
  /** Asks the operator whether to drop a check that is red on the base. */
  shouldDropRedCheck?(check: string): Promise<boolean>;
}

/** What the code that performs commands works with. */
export interface RunContext {
  /** Live: it changes while a command is under way. */
  state: RunState;
  settings: RunSettings;
  repository: Repository;
  places: Places;
  executor: Executor;
  /** The keys of the checks that have passed in this run. */
  passes: Set<string>;
  today(): Situation["today"];
  /** Durable on return. For an intent, and for what must not be paid for twice. */
  record(event: EngineEvent): void;
  /** Goes into the journal with the next write. */
  note(event: EngineEvent): void;
}
