import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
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

function startWorker(arena, name, flags) {
  arena.run("git", "clone", "--quiet", `file://${arena.top}/origin.git`, `../${name}`);
  const options = { cwd: join(arena.top, name), env: arena.env, stdio: ["ignore", "ignore", "pipe"] };
  const worker = spawn("node", [PAWL, "worker", "--name", name, ...flags], options);
  return new Promise((resolve, reject) => {
    let said = "";
    worker.stderr.on("data", (text) => {
      said += text;
      if (said.includes("is serving")) resolve(worker);
    });
    worker.on("exit", () => reject(new Error(said)));
  });
}
