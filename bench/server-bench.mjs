import { execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { Arena, PAWL } from "./arena.mjs";
import { runSource } from "./run-source.mjs";

const TOKEN = "bench-token";
const PATHS = ["/", "/openapi.json", "/metrics", "/api/status", "/api/loop.status"];
const CLIENT = `for (const url of process.argv.slice(1)) {
  const response = await fetch(url, { headers: { Authorization: "Bearer ${TOKEN}" } });
  await response.arrayBuffer();
  if (!response.ok) throw new Error(url + " answered " + response.status);
}`;

const wait = (seconds) => execFileSync("sleep", [`${seconds}`]);
const readMb = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;

/** Of all its threads, which Linux counts in hundredths of a second. */
function readCpuSeconds(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

/** A server that has answered a few requests, and is then left alone. */
export function measureIdleServer({ loops, seconds }) {
  const arena = new Arena(1);
  arena.seal();
  runSource("fill-loops.ts", arena.root, `${loops}`);
  const env = { ...arena.env, PAWL_TOKEN: TOKEN };
  const server = spawn(process.execPath, [PAWL, "serve"], { cwd: arena.root, env, stdio: "ignore" });
  try {
    wait(5);
    const freshMb = readMb(server.pid);
    const { url } = JSON.parse(readFileSync(`${arena.root}/.git/pawl/server.json`, "utf8"));
    arena.run("node", "--input-type=module", "-e", CLIENT, ...PATHS.map((path) => url + path));

    const before = readCpuSeconds(server.pid);
    wait(seconds);
    const cpuPercent = (100 * (readCpuSeconds(server.pid) - before)) / seconds;
    return { cpuPercent, freshMb, usedMb: readMb(server.pid) };
  } finally {
    server.kill("SIGKILL");
    arena.remove();
  }
}
