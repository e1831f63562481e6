// Usage: node offline.mjs COMMAND...
// Runs a command in a network namespace that has only loopback, or plainly where the machine allows none.
import { spawn, spawnSync } from "node:child_process";
import { constants } from "node:os";

const RAISE_LOOPBACK =
  '(PATH="$PATH:/usr/sbin:/sbin"; ip link set lo up || ifconfig lo up) 2>/dev/null && exec "$@"';

// Root needs no user namespace; anyone else does.
const WRAPPERS = [["--net"], ["--net", "--map-current-user", "--keep-caps"]].map((flags) => [
  "unshare",
  ...flags,
  ...["sh", "-c", RAISE_LOOPBACK, "sh"],
]);

function works([program, ...args]) {
  return spawnSync(program, [...args, "true"], { stdio: "ignore" }).status === 0;
}

const command = process.argv.slice(2);
if (command.length === 0) {
  console.error("Usage: node offline.mjs COMMAND...");
  process.exit(2);
}

const wrapper = WRAPPERS.find(works);
if (wrapper === undefined) console.error("This machine allows no network namespace; running without one.");

const [program, ...args] = [...(wrapper ?? []), ...command];
const child = spawn(program, args, { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
