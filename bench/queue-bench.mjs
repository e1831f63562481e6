import { Arena, PAWL } from "./arena.mjs";
import { timeInTurns } from "./measure.mjs";
import { runSource } from "./run-source.mjs";

/** The median seconds of `queue status` and `queue add`, each on an empty queue and on a long one. */
export function measureQueue(tasks) {
  const arenas = [0, tasks].map((count) => {
    const arena = new Arena(1);
    arena.seal();
    runSource("fill-queue.ts", arena.root, `${count}`);
    return arena;
  });
  const timeBoth = (...args) => timeInTurns(arenas.map((arena) => [arena, ["node", PAWL, "queue", ...args]]));
  try {
    const { queued } = JSON.parse(arenas[1].run("node", PAWL, "queue", "status", "--json")).counts;
    if (queued !== tasks) throw new Error(`The long queue holds ${queued} tasks.`);
    return { status: timeBoth("status"), add: timeBoth("add", "--message", "One more") };
  } finally {
    for (const arena of arenas) arena.remove();
  }
}
