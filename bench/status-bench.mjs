import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { Arena, PAWL } from "./arena.mjs";
import { CONTENDERS } from "./contenders.mjs";
import { median } from "./measure.mjs";

const EVENTS = 1_000_000;
const ROUNDS = 21;

/** The median seconds of `pawl status` and of a bare Node, on a journal that repeats one real run. */
export function measureStatus(tasksPerRun) {
  const arena = new Arena(50);
  try {
    const { command } = CONTENDERS.pawl(arena, { jobs: 4, sleeps: Array(tasksPerRun).fill(0) });
    arena.seal();
    arena.run(...command);
    fillJournal(join(arena.root, ".git/pawl/journal.db"));

    const commands = {
      node: ["node", "-e", "0"],
      text: ["node", PAWL, "status"],
      json: ["node", PAWL, "status", "--json"],
    };
    const rounds = Array.from({ length: ROUNDS }, () =>
      Object.values(commands).map((each) => arena.time(each).seconds),
    );
    return Object.fromEntries(
      Object.keys(commands).map((name, index) => [name, median(rounds.map((round) => round[index]))]),
    );
  } finally {
    arena.remove();
  }
}

function fillJournal(file) {
  // Inside the project, where the bundle finds SQLite.
  const outfile = fileURLToPath(new URL("../node_modules/.cache/fill-journal.mjs", import.meta.url));
  buildSync({
    entryPoints: [fileURLToPath(new URL("fill-journal.ts", import.meta.url))],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  execFileSync(process.execPath, [outfile, file, `${EVENTS}`], { stdio: "inherit" });
}
