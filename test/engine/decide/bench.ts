import { begin } from "../../../src/engine/decide/begin.ts";
import { commandsToAbort } from "../../../src/engine/decide/commands.ts";
import { decide } from "../../../src/engine/decide/decide.ts";
import { FACTS, POLICY } from "./specs.ts";

const HEAD = { tip: "base", landed: "base", target: "base", red: [] };

/** Drives the pure core by hand: a test says how each command ends. */
export class Bench {
  now = 1_000_000;
  today = { date: "Monday", spentUsd: 0 };
  stopReason?: string;
  /** By key, oldest first. */
  readonly underWay = new Map();
  readonly policy;
  readonly state;
  readonly events;

  /** Begins a run attempt, on a green base. */
  constructor(specs, policy = {}, saved = undefined) {
    this.policy = { ...POLICY, ...policy };
    const { operator } = this.policy;
    const { state, events } = begin({ facts: FACTS, specs, saved, providers: {}, operator, now: this.now });
    this.state = state;
    this.events = events;
    this.sync();
  }

  /** The next start, which knows only what was written. */
  restart(specs, policy = this.policy) {
    const saved = JSON.stringify({ run: this.state.run, tasks: [...this.state.tasks.values()] });
    return new Bench(specs, policy, JSON.parse(saved));
  }

  /** Applies the events, then decides. */
  tell(...events) {
    for (const event of events) this.state.apply(event, this.now);
    const decision = decide(this.#situation());
    this.events.push(...events, ...decision.events);
    for (const command of decision.commands) this.underWay.set(command.key, command);
  }

  end(key: string, ...events) {
    this.underWay.delete(key);
    this.tell(...events);
  }

  sync(placements = []) {
    this.end("branch", { type: "branch.synced", head: HEAD, placements, droppedChecks: [] });
  }

  endAttempt(id: string, end = { how: "finished" }, costUsd = 0) {
    const { id: attemptId, provider, base } = this.task(id).attempt;
    const work = { base, commit: `work-${id}`, tree: `tree-${id}`, ref: `ref-${id}`, message: id };
    const result = { end, work, conversation: { id: `talk-${id}` }, usage: { costUsd }, denials: [] };
    this.end(`task:${id}`, { type: "attempt.ended", task: id, attemptId, provider, ...result });
  }

  fail(id: string, kind: string, more = {}, costUsd = 0) {
    const failure = { kind, message: kind, provider: this.task(id).attempt.provider, ...more };
    this.endAttempt(id, { how: "failed", failure }, costUsd);
  }

  accept(id: string, contractVersion = this.task(id).contractVersion) {
    this.end(`task:${id}`, {
      type: "task.accepted",
      task: id,
      contractVersion,
      tree: `tree-${id}`,
      paths: [],
    });
  }

  /** From a running attempt into the merge queue. */
  enqueue(id: string) {
    this.endAttempt(id);
    this.accept(id);
  }

  /** The batch under way passes. Whatever `meanwhile` holds happens just before that is written. */
  integrate(...meanwhile) {
    const tasks = this.batch;
    const batch = this.state.run.batches + 1;
    const tip = `tip-${batch}`;
    const commits = tasks.map((task) => ({ task, commit: `commit-${task}` }));
    const started = { type: "batch.started", tasks, from: this.state.run.head.tip, to: tip };
    this.end("branch", started, ...meanwhile, { type: "batch.integrated", batch, tip, red: [], commits });
  }

  answer(key: string, choice: string, text?: string) {
    this.tell({ type: "gate.answered", id: this.state.run.gates[key].gate.id, answer: { choice, text } });
  }

  /** Ends every command well, oldest first. */
  runToEnd() {
    for (const command of this.underWay.values()) {
      const { tip } = this.state.run.head;
      if (command.do === "attempt") this.endAttempt(command.task);
      else if (command.do === "judge") this.accept(command.task);
      else if (command.do === "integrate") this.integrate();
      else if (command.do === "advance") this.end(command.key, { type: "advance.done", to: tip, tasks: [] });
      else this.end(command.key, { type: "final.checked", tip, red: [] });
    }
    return this.state.run.ending;
  }

  task(id: string) {
    return this.state.task(id);
  }

  get batch() {
    return this.underWay.get("branch")?.tasks;
  }

  get gates() {
    return Object.keys(this.state.run.gates);
  }

  /** The tasks in the order in which their attempts started. */
  get started() {
    return this.events.filter(({ type }) => type === "attempt.started").map(({ task }) => task);
  }

  get aborted() {
    return commandsToAbort(this.#situation());
  }

  #situation() {
    const { state, policy, now, today, stopReason } = this;
    return { state, policy, now, today, stopReason, busy: new Set(this.underWay.keys()) };
  }
}
