import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@temporalio/client";
import { inject } from "vitest";
import { slugOf } from "../../src/core/names.ts";
import { Server } from "../../src/remote/temporal/server.ts";
import { type Project, readRun, until } from "../support/project.ts";

// Temporal takes only a few listings a second.
const LIST_REST_MS = 250;

/** Vitest shows this only for a test that fails, where a time-out alone would say nothing. */
function record(who: string, started: ReturnType<Project["start"]>) {
  started.child.stderr.on("data", (text) =>
    console.log(`${new Date().toISOString()} ${who}: ${text}`.trimEnd()),
  );
  return started;
}

/** A project's git remote, and workers that each have a clone and a home of their own. */
export class Fleet {
  readonly project: Project;
  readonly address: string;
  readonly origin: string;
  readonly taskQueue: string;
  /** More of the environment, for the workers alone. */
  env: Record<string, string> = {};

  constructor(project: Project, address: string = inject("temporal")) {
    this.project = project;
    this.address = address;
    // The remote's name gives the task queue its name.
    this.origin = join(project.top, `${basename(project.top)}.git`);
    this.taskQueue = `pawl-${slugOf(basename(project.top))}`;
    project.git("clone", "--quiet", "--bare", "--template=", project.root, this.origin);
    project.git("remote", "add", "origin", this.origin);
  }

  get flags() {
    return ["--temporal", this.address];
  }

  cloneOf(name: string) {
    const clone = join(this.project.top, name);
    if (!existsSync(clone))
      this.project.git("clone", "--quiet", "--template=", `file://${this.origin}`, clone);
    return clone;
  }

  /** Starts Pawl on a worker's machine, where agents and checks know its name as `$WORKER`. */
  startOn(name: string, ...args: string[]) {
    const env = { PAWL_HOME: join(this.project.top, `${name}-home`), WORKER: name, ...this.env };
    return record(name, this.project.start(args, { cwd: this.cloneOf(name), env }));
  }

  launch(name: string, ...flags: string[]) {
    return this.startOn(name, "worker", ...this.flags, "--name", name, ...flags);
  }

  async serve(name: string, ...flags: string[]) {
    const worker = this.launch(name, ...flags);
    await until(() => worker.output.stderr.includes("is serving") || worker.child.exitCode !== null);
    if (worker.child.exitCode !== null) throw new Error(worker.output.stderr);
    return worker;
  }

  startRun(script: string, ...flags: string[]) {
    return record("coordinator", this.project.startRun(script, ...this.flags, ...flags));
  }

  async run(script: string, ...flags: string[]) {
    return readRun(await this.startRun(script, ...flags).ended);
  }

  /** Takes the next activity of a queue in a worker's name, and does nothing with it. */
  async swallow(queue: string, identity: string) {
    const request = { namespace: "default", taskQueue: { name: `${this.taskQueue}/${queue}` }, identity };
    const poll = (client: Client) =>
      client.withDeadline(Date.now() + 70_000, () => client.workflowService.pollActivityTaskQueue(request));
    await until(async () => (await this.#ask(poll)).activityId);
  }

  /** Ends the one open attempt in Temporal, which then refuses its result, as it does after `lostAfter`. */
  async giveUp() {
    const { id } = (await this.activities("attempt", 1)).find(({ type }) => type === "attempt");
    await this.#ask(({ activity }) => activity.getHandle(id).terminate("Given up"));
  }

  /** Sets `lostAfter` for what the next coordinator starts. */
  loseAfter(silence: string) {
    this.project.write({ ".pawl/config.yaml": `temporal: { lostAfter: ${silence} }\n` });
  }

  /** `pawl status --json`, once it lists a worker. On a loaded machine, one may miss its turn to answer. */
  listWorkers() {
    return until(async () => {
      const { workers } = await this.project.json("status");
      return workers.length > 0 && workers;
    });
  }

  refsIn(repository: string) {
    const listing = this.project.git("-C", repository, "for-each-ref", "--format=%(refname)");
    return listing.split("\n").filter((ref) => ref.startsWith("refs/pawl/"));
  }

  /** All that Temporal holds of this project's activities, once its list, which lags, has that many of a type. */
  activities(type: string, amount: number) {
    return this.#ask(async ({ activity, workflowService }) => {
      const listed = await until(async () => {
        await sleep(LIST_REST_MS);
        const own = new Map();
        for await (const each of activity.list(`TaskQueue STARTS_WITH "${this.taskQueue}/"`))
          own.set(each.activityId, each.activityType);
        return [...own.values()].filter((each) => each === type).length >= amount && [...own];
      });
      const found = [];
      for (const [activityId, activityType] of listed) {
        const request = { namespace: "default", activityId, includeInput: true, includeOutcome: true };
        const { info, input, outcome } = await workflowService.describeActivityExecution(request);
        const payloads = [input, outcome?.result, info?.heartbeatDetails].flatMap(
          (each) => each?.payloads ?? [],
        );
        const texts = payloads.map(({ data }) => Buffer.from(data ?? []).toString());
        found.push({ id: activityId, type: activityType, tries: info?.retryPolicy?.maximumAttempts, texts });
      }
      return found;
    });
  }

  /** Through Pawl's own connection, which repeats a call that a busy server refuses. */
  async #ask<T>(call: (client: Client) => Promise<T>) {
    const patience = { giveUp: new AbortController().signal, notify: console.log };
    const server = await Server.connect({ address: this.address, namespace: "default" }, patience);
    return server.ask(call).finally(() => server.close());
  }
}

/** Notes `<task> <action> <worker>` in `$OUT/where`. */
export const NOTE_WORKER = 'echo "$PAWL_TASK_ID $PAWL_ACTION $WORKER" >> "$OUT/where"';
