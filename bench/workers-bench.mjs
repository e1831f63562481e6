import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DevServer } from "../test/support/temporal.mjs";
import { Arena, PAWL } from "./arena.mjs";
import { CONTENDERS } from "./contenders.mjs";

const REPORT_CPU = new URL("report-cpu.mjs", import.meta.url).href;

/** Times a run on workers that are already serving, each with a clone of its own, on a fresh server. */
export async function measureOnWorkers({ workers, jobsEach, sleeps }) {
  const [arena, server] = [new Arena(50), new DevServer()];
  const started = [];
  try {
    const { command } = CONTENDERS.pawl(arena, { sleeps, jobs: workers * jobsEach, hasOwnChecks: true });
    arena.seal();
    arena.run("git", "clone", "--quiet", "--bare", ".", "../origin.git");
    arena.run("git", "remote", "add", "origin", join(arena.top, "origin.git"));
    const temporal = ["--temporal", (await server.start()).address];
    for (let number = 1; number <= workers; number++)
      started.push(await startWorker(arena, `w${number}`, [...temporal, "--jobs", `${jobsEach}`]));

    const { seconds, output } = arena.time([
      "node",
      "--import",
      REPORT_CPU,
      ...command.slice(1),
      ...temporal,
    ]);
    const landed = arena.countTasksOnMain();
    if (landed !== sleeps.length)
      throw new Error(`${landed} of ${sleeps.length} tasks landed:\n${output.slice(-3000)}`);
    console.error(`  ${sleeps.length} tasks on ${workers}: ${seconds.toFixed(2)} s`);
    return { seconds, ...JSON.parse(readFileSync(join(arena.top, "cost.json"), "utf8")) };
  } finally {
    await Promise.all(started.map((worker) => worker.kill("SIGTERM") && once(worker, "exit")));
    await server.remove();
    arena.remove();
  }
}

/** It writes to a file, as nobody could empty a pipe while the run is being timed. */
async function startWorker(arena, name, flags) {
  arena.run("git", "clone", "--quiet", `file://${arena.top}/origin.git`, `../${name}`);
  const log = join(arena.top, `${name}.log`);
  const options = {
    cwd: join(arena.top, name),
    env: arena.env,
    stdio: ["ignore", "ignore", openSync(log, "w")],
  };
  const worker = spawn("node", [PAWL, "worker", "--name", name, ...flags], options);
  while (!readFileSync(log, "utf8").includes("is serving")) {
    if (worker.exitCode !== null) throw new Error(readFileSync(log, "utf8"));
    await sleep(100);
  }
  return worker;
}
