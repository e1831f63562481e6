import { join } from "node:path";
import { Arena, PAWL } from "./arena.mjs";
import { CONTENDERS } from "./contenders.mjs";
import { timeInTurns } from "./measure.mjs";
import { runSource } from "./run-source.mjs";

/** The median seconds of a bare Node and of `pawl status`, on a journal that repeats one real run. */
export function measureStatus({ tasksPerRun, events }) {
  const arena = new Arena(50);
  try {
    const { command } = CONTENDERS.pawl(arena, { jobs: 4, sleeps: Array(tasksPerRun).fill(0) });
    arena.seal();
    arena.run(...command);
    runSource("fill-journal.ts", join(arena.root, ".git/pawl/journal.db"), `${events}`);

    const commands = [
      ["-e", "0"],
      [PAWL, "status"],
      [PAWL, "status", "--json"],
    ];
    const [node, text, json] = timeInTurns(commands.map((args) => [arena, ["node", ...args]]));
    return { node, text, json };
  } finally {
    arena.remove();
  }
}
