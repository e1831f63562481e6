import { begin } from "../../src/engine/decide/begin.ts";
import { commandsToAbort } from "../../src/engine/decide/commands.ts";
import { decide } from "../../src/engine/decide/decide.ts";
import { FACTS } from "../engine/decide/specs.ts";
import { advance } from "./effects/advance.ts";
import { attempt } from "./effects/attempt.ts";
import { checkFinal } from "./effects/check-final.ts";
import { integrate } from "./effects/integrate.ts";
import { judge } from "./effects/judge.ts";
import { sync } from "./effects/sync.ts";
import type { World } from "./world/world.ts";

// Each is a generator. Where the real one awaits, it yields: anything may happen there, a crash too.
const EFFECTS = { attempt, judge, sync, integrate, advance, "check-final": checkFinal };

const ABORTED = new Error("Aborted.");

/** One runner process, in the manner of `driveRun` and `RunLog`. To crash it, drop it. */
export class Runner {
  readonly world: World;
  readonly state;
  readonly underWay = new Map();
  readonly noted = [];
  stopReason?: string;
  /** Whether the last decision changed nothing, and no command has ended since. */
  isAtRest = false;
  #entriesRead: number;

  constructor(world: World, specs) {
    const { journal, now, policy } = world;
    const providers = journal.parkedProviders(now);
    const saved = journal.load();
    const { state, events } = begin({
      facts: FACTS,
      specs,
      saved,
      providers,
      operator: policy.operator,
      now,
    });
    journal.append(events, now);
    this.world = world;
    this.state = state;
    this.#entriesRead = journal.entries.length;
  }

  note = (event) => this.noted.push(event);

  record = (event) => {
    this.note(event);
    this.#commit();
  };

  decide() {
    this.#commit();
    const { events, commands } = decide(this.#situation());
    this.#write(events);
    this.isAtRest = events.length + commands.length === 0;
    for (const command of commands) this.#launch(command);
    for (const key of commandsToAbort(this.#situation())) this.underWay.get(key).signal.aborted = true;
  }

  /** Takes a command on to its next wait, or to its end. */
  resume(key: string) {
    const effect = this.underWay.get(key);
    try {
      const { done, value } = effect.steps.next();
      effect.point = value;
      if (!done) return;
      this.noted.push(...value);
    } catch (error) {
      if (error !== ABORTED) throw error;
    }
    this.underWay.delete(key);
    this.isAtRest = false;
  }

  #launch(command) {
    if (this.underWay.has(command.key)) throw new Error(`Two commands have the key ${command.key}.`);
    const signal = {
      aborted: false,
      throwIfAborted() {
        if (this.aborted) throw ABORTED;
      },
    };
    this.underWay.set(command.key, { command, signal, steps: EFFECTS[command.do](this, command, signal) });
    this.resume(command.key);
  }

  #commit() {
    const { journal, now } = this.world;
    for (const { event, at } of journal.entries.slice(this.#entriesRead)) this.state.apply(event, at);
    for (const event of this.noted) this.state.apply(event, now);
    this.#write(this.noted.splice(0));
  }

  #write(events) {
    const { journal, now } = this.world;
    journal.append(events, now);
    this.#entriesRead = journal.entries.length;
  }

  #situation() {
    const { policy, now, journal } = this.world;
    const busy = new Set(this.underWay.keys());
    return { state: this.state, policy, now, today: journal.today(now), busy, stopReason: this.stopReason };
  }
}
