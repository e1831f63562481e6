import { FACTS, POLICY } from "../../engine/decide/specs.ts";
import { watchEvents } from "../laws/watch-events.ts";
import { createDice } from "./dice.ts";
import { Git } from "./git.ts";
import { Journal } from "./journal.ts";
import { Plan } from "./plan.ts";

/** Everything that outlives a runner. */
export class World {
  now = Date.UTC(2030, 0, 1);
  readonly git = new Git();
  readonly journal = new Journal(watchEvents(this));
  readonly dice;
  readonly plan;
  readonly scenario;
  /** Counts that something happened, to show what the simulation reaches. */
  readonly reach;
  policy;

  /** Once calm, agents do good work and the user only answers gates. */
  isCalm = false;
  isTargetBlocked = false;
  /** The user moved the target after Pawl last looked, so Pawl cannot know. */
  hasUnseenMove = false;
  /** By task and attempt. They go on when the runner dies. */
  readonly agents = new Map();
  /** By slot: the attempt whose files are there and on no ref. */
  readonly unsaved = new Map<number, string>();
  /** Contract and tree, for each snapshot that a judgement found good. */
  readonly judged = new Set<string>();
  /** The commits of the batches whose checks passed. */
  readonly certified = new Set<string>();
  /** The contracts that were amended or superseded from outside the run. */
  readonly withdrawn = new Set<string>();
  /** Contract and tree, for each snapshot that the operator approved. */
  readonly approved = new Set<string>();
  /** By contract: how often it was reopened for a regression. */
  readonly regressions = new Map<string, number>();

  constructor(scenario, reach: (what: string) => void) {
    this.scenario = scenario;
    this.reach = reach;
    this.dice = createDice(scenario.seed);
    this.plan = new Plan(scenario.tasks, scenario.hasWaves);
    this.policy = { ...POLICY, ...scenario.policy };
    this.target = this.git.commit(undefined, { readme: scenario.isBaseRed ? "broken" : "fine" });
  }

  get target() {
    return this.git.refs.get(FACTS.target);
  }

  set target(commit) {
    this.git.refs.set(FACTS.target, commit);
  }

  lookAtTarget() {
    this.hasUnseenMove = false;
    return this.target;
  }

  /** Whether something goes wrong now. The weight is relative to an agent's misbehaving. */
  goesWrong(weight = 1) {
    return !this.isCalm && this.dice.chance(this.scenario.faultRate * weight);
  }
}
