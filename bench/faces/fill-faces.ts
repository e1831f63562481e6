// Usage: fill-faces SIZE, in a repository that has had one queue task and then one run. Size 1 is a usual history.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { SILENT_HOST } from "../../src/app/host.ts";
import { Session } from "../../src/app/session.ts";
import { driverLockFile } from "../../src/app/windows/driver-state.ts";
import { HOUR, MINUTE } from "../../src/core/duration.ts";
import { listRuns } from "../../src/engine/store/run-queries.ts";
import { requireOperator } from "../../src/gates/operator.ts";
import { tryLock } from "../../src/journal/lock.ts";
import { streamOf } from "../../src/loops/loop.ts";
import { restartSchedule } from "../../src/loops/plan-slots.ts";
import { register } from "../../src/loops/steer-loop.ts";
import { updateLoop } from "../../src/loops/store/update-loop.ts";
import { invoke } from "../../src/operations/operation.ts";
import { findOperation } from "../../src/operations/registry.ts";
import { addTask } from "../../src/queues/add-task.ts";

const size = Number(process.argv[2]);
const session = new Session(".");
const { journal, places } = session;
const [planRun, queueRun] = listRuns(journal).map(({ id }) => id);
const rows = [...journal.rows()];

/** The numbers from 1, as many as are usual times the size. */
const many = (usual: number): number[] => Array.from({ length: usual * size }, (_, index) => index + 1);
const git = (args: string, input = ""): string => execFileSync("git", args.split(" "), { input }).toString();

async function call(name: string, input = {}) {
  return invoke(await findOperation(name), input, session, SILENT_HOST);
}

/** Repeats real events and the refs of their run, under other names. */
function repeat(pattern: typeof rows, run: string, renames: ((text: string) => string)[]): void {
  for (const rename of renames)
    for (const { stream, data } of pattern) journal.append(rename(stream), [JSON.parse(rename(data))]);
  const refs = git("for-each-ref --format=create%20%(refname)%20%(objectname)").split(/(?<=\n)/);
  const own = refs.filter((line) => line.includes(run)).join("");
  git("update-ref --stdin", renames.map((rename) => rename(own)).join(""));
}

function addRuns(): void {
  const renames = many(20).map((copy) => (text: string) => text.replaceAll(planRun, `${planRun}-${copy}`));
  const pattern = rows.filter(({ stream }) => stream === planRun);
  repeat(pattern, planRun, renames);
}

/** Finished ones, each with its run and five notices, and as many that wait. */
function addQueueTasks(): void {
  const renames = many(30).map(
    (copy) => (text: string) =>
      text
        .replace(/\bq1\b/g, `q${copy + 1}`)
        .replace('"queue.added","number":1', `"queue.added","number":${copy + 1}`)
        .replaceAll('"messageId":"1"', `"messageId":"${copy + 1}"`)
        .replace(/"id":"n\w+/, `$&-${copy}`),
  );
  const pattern = rows.filter(({ stream }) => stream !== planRun);
  repeat(pattern, queueRun, renames);
  for (const number of many(30)) addTask(journal, { queue: "default", message: `Fix bug ${number}` });
}

/** Each has an open gate. The first has a history that grows with the size. */
function addLoops(): void {
  const now = Date.now();
  const { fingerprint: operator } = requireOperator(places);
  for (const number of many(5)) {
    const name = `loop-${number}`;
    const body = { kind: "command", command: "true" } as const;
    const schedule = { kind: "cron", pattern: `0 0 ${1 + (number % 28)} 1 *`, zone: "UTC" } as const;
    register(journal, name, { body, flags: {}, schedule, overlap: "skip", catchUp: "latest" }, now);
    const ending = { outcome: "nothing-needed", summary: "Quiet.", degradations: [], refs: [], evidence: [] };
    const ticks = (number === 1 ? many(200) : [1, 2, 3]).flatMap((tick) => [
      { type: "loop.started", tick, timeoutMs: MINUTE },
      { type: "loop.ended", isStrike: false, ...ending },
    ]);
    const options = ["approve", "reject"].map((choice) => ({ name: choice, effect: "Goes on." }));
    const gate = { id: `g${number}`, key: name, kind: "approval", question: "Go on?", options, operator };
    journal.append(streamOf(name), [...ticks, { type: "loop.proven" }, { type: "gate.opened", gate }]);
    updateLoop(journal, name, now, (loop) => [restartSchedule(loop, now)]);
  }
}

async function addItems(): Promise<void> {
  for (const number of many(30)) await call("tracker.add", { title: `Bug ${number}`, ready: true });
  for (const number of many(5)) await call("tracker.comment", { id: "1", text: `Comment ${number}` });
}

/** It opened long ago, and has been ticked, with a commit, every three hours. Holding the driver's lock stands in for a driver. */
async function addWindow(): Promise<void> {
  const realNow = Date.now;
  let behindMs = 12 * size * HOUR;
  Date.now = () => realNow() - behindMs;
  const { id } = await call("window.compile", { charter: "charter.md" });
  const lock = tryLock(driverLockFile(places, id));
  await call("window.open", { charter: "charter.md", drive: false, agentCommand: "true" });
  await call("window.liveness.register");
  for (const number of many(4)) {
    writeFileSync("NOTES.md", `Note ${number}\n`);
    git("add NOTES.md");
    git("commit --quiet --message Note");
    behindMs -= 3 * HOUR;
    await call("window.tick");
  }
  Date.now = realNow;
  lock?.release();
}

journal.transaction(() => {
  addRuns();
  addQueueTasks();
  addLoops();
});
await addItems();
await call("project.plan", { project: "shop" });
await addWindow();
session.close();
