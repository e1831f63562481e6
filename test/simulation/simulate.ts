import { isUnfinished } from "../../src/engine/state/run-record.ts";
import { FACTS } from "../engine/decide/specs.ts";
import { checkMemory, checkRecovery } from "./laws/endings.ts";
import { uphold } from "./laws/uphold.ts";
import { Runner } from "./runner.ts";
import { amendTask, answerGate, doOneOf, EDITS, MEDDLING, supersedeTask } from "./world/user.ts";
import { World } from "./world/world.ts";

const MOST_STEPS = 8000;

// A user who never stopped meddling could keep any run from ending.
const MEDDLED_STEPS = 400;

// The first may only finish an earlier start, with its cancels; the second, name a regression that kept returning.
const MOST_CALM_STARTS = 3;

/** Plays a scenario to its end, and throws at the first broken law. */
export function simulate(scenario, reach: (what: string) => void = () => {}) {
  const world = new World(scenario, reach);
  try {
    for (let start = 0; start < scenario.troubledStarts; start++) {
      runOnce(world, world.plan.specs());
      passTimeBetweenStarts(world);
    }
    world.isCalm = true;
    world.isTargetBlocked = false;
    world.policy = { ...world.policy, holds: false, endsOnRefusal: false, waitsForGates: true };
    for (let start = 0; start < MOST_CALM_STARTS; start++) {
      runOnce(world, world.plan.specs());
      if (["success", "held"].includes(world.journal.run.ending.outcome)) break;
    }
    checkRecovery(world);
  } catch (error) {
    error.message += `\nThe journal ends:\n${describeTail(world)}`;
    throw error;
  }
}

function passTimeBetweenStarts(world: World) {
  const { dice, journal } = world;
  while (dice.chance(0.5)) answerGate(world);
  while (dice.chance(0.4)) doOneOf(world, EDITS);
  while (dice.chance(world.scenario.meddlingRate * 8)) doOneOf(world, MEDDLING);
  // `pawl cancel` takes up a run that has no runner, without its plan.
  if (journal.run.isCanceled && isUnfinished(journal.run) && dice.chance(0.7)) runOnce(world, undefined);
}

function runOnce(world: World, specs) {
  const runner = new Runner(world, specs);
  for (let step = 0; runner.state.run.ending === undefined; step++) {
    uphold(step < MOST_STEPS, "Every run ends");
    if (!world.isCalm && world.dice.chance(world.scenario.crashRate)) return noteCrash(runner);
    if (!world.isCalm && step < MEDDLED_STEPS) meddle(runner, specs !== undefined);
    takeStep(runner);
  }
  checkMemory(runner);
  const { head } = runner.state.run;
  if (head !== undefined && head.tip === head.landed) world.git.refs.delete(FACTS.branch);
}

function meddle(runner: Runner, hasPlan: boolean) {
  const { world } = runner;
  const { meddlingRate, amendmentRate } = world.scenario;
  if (world.dice.chance(meddlingRate)) doOneOf(world, MEDDLING);
  if (world.dice.chance(meddlingRate / 8)) runner.stopReason = "Interrupted.";
  if (hasPlan && world.dice.chance(amendmentRate)) amendTask(world);
  if (hasPlan && world.dice.chance(amendmentRate / 8)) supersedeTask(world);
}

function takeStep(runner: Runner) {
  const { world, underWay } = runner;
  const { dice } = world;
  const isIdle = runner.isAtRest && underWay.size === 0;
  world.now += isIdle ? dice.pick([100, 60_000, 3_600_000]) : dice.below(50);
  if (dice.chance(isIdle ? 0.5 : 0.02)) answerGate(world);

  if (underWay.size === 0 || dice.chance(runner.isAtRest ? 0.1 : 0.6)) runner.decide();
  else resumeOne(runner);
}

function resumeOne(runner: Runner) {
  const { dice, scenario, isCalm } = runner.world;
  const { command } = dice.pick([...runner.underWay.values()]);
  const canBeOvertaken = runner.underWay.size > 1 || !runner.isAtRest;
  const isHeldUp = !isCalm && command.do === scenario.slowCommand && canBeOvertaken;
  if (!isHeldUp || dice.chance(0.02)) runner.resume(command.key);
}

function noteCrash({ world, underWay, noted }: Runner) {
  for (const { command, point } of underWay.values()) world.reach(`crash: ${command.do}, ${point}`);
  for (const { type } of noted) world.reach(`crash: ${type} unwritten`);
}

function describeTail({ journal }: World) {
  const events = journal.entries.map(({ event }) => event).filter(({ type }) => type !== "check.ran");
  const omitted = ["spec", "facts", "tree", "options", "agent", "conversation", "denials"];
  const brief = (key, value) => (omitted.includes(key) ? (value?.digest ?? undefined) : value);
  const lines = events.slice(-Number(process.env.TAIL ?? 30)).map((event) => JSON.stringify(event, brief));
  return lines.join("\n").replaceAll('"', "");
}
