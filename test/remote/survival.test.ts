import { expect, onTestFinished } from "vitest";
import { planOf, readRun, test, until, WRITE } from "../support/project.ts";
import { DevServer } from "../support/temporal.mjs";
import { Fleet } from "./fleet.ts";

const TASKS = 60;

// Each of these waits to be let go, so that every kill comes in the middle of an attempt.
const AGENT = `echo "$PAWL_TASK_ID $PAWL_ATTEMPT $WORKER" >> "$OUT/attempts"
  case $PAWL_TASK_ID in 12|27|42) echo $WORKER > "$OUT/at-$PAWL_TASK_ID"; await go-$PAWL_TASK_ID ;; esac
  sleep 0.2; ${WRITE}`;

/** Six chains. The tasks that wait also need each other, so that they are reached in order. */
function needsOf(task: number) {
  if (task <= 6) return "none";
  return task === 27 || task === 42 ? `${task - 6}, ${task - 15}` : `${task - 6}`;
}

test("60 tasks land exactly once while a worker, the coordinator and the server are killed", async ({
  project,
}) => {
  const server = new DevServer();
  onTestFinished(() => server.remove());
  await server.start();
  const plan = planOf(Array.from({ length: TASKS }, (_, index) => ({ needs: needsOf(index + 1) })));
  const fleet = new Fleet(project.init({ "plan.md": plan }), server.address);
  // Only a reply that the server's death swallows has to wait for this.
  fleet.loseAfter("30s");
  const names = ["w1", "w2", "w3"];
  const workers = await Promise.all(names.map((name) => fleet.serve(name, "--jobs", "2")));
  const start = () => fleet.startRun(AGENT, "--check", "test -f README.md");
  const reach = (task: number) => until(() => project.lines(`at-${task}`)[0]);

  let coordinator = start();
  const victim = await reach(12);
  await workers[names.indexOf(victim)].kill();
  await fleet.serve(victim, "--jobs", "2");
  project.release("go-12");

  await reach(27);
  await coordinator.kill();
  project.release("go-27");
  coordinator = start();

  await reach(42);
  await server.kill();
  project.release("go-42");
  await until(() => coordinator.output.stderr.includes("does not answer"));
  await server.start();

  const { code, run, tasks } = readRun(await coordinator.ended);
  expect([code, run.outcome]).toEqual([0, "success"]);
  const ids = Array.from({ length: TASKS }, (_, index) => `${index + 1}`);
  expect(project.landed().sort()).toEqual(ids.toSorted());
  for (const id of ids) expect(project.read(`${id}.txt`)).toBe(`${id}\n`);
  expect(tasks[12].repairs).toContain("redo-task");

  const attempts = project.lines("attempts").map((line) => line.split(" "));
  expect(new Set(attempts.map(([task, number]) => `${task} ${number}`)).size).toBe(attempts.length);
  expect(new Set(attempts.map(([, , worker]) => worker))).toEqual(new Set(names));
  expect(fleet.refsIn(fleet.origin)).toEqual([]);
  expect((await project.pawl("journal", "verify")).code).toBe(0);
  project.git("fsck", "--no-dangling");
}, 600_000);
