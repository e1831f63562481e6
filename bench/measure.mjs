import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Arena } from "./arena.mjs";
import { CONTENDERS } from "./contenders.mjs";

// Loaded into the runner, and only there, to have it report its own peak memory.
const REPORT_MEMORY = `data:text/javascript,import {writeFileSync} from "node:fs"; process.on("exit", () => writeFileSync("../peak-kb", String(process.resourceUsage().maxRSS)))`;

const SHORT_ROUNDS = 21;

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Times one contender on a fresh repository. A run that does not land every task is an error, not a figure. */
export function measure(name, work, peerPrograms) {
  const arena = new Arena(work.files, peerPrograms);
  try {
    const { command, env } = CONTENDERS[name](arena, work);
    if (work.measuresMemory) command.splice(1, 0, "--import", REPORT_MEMORY);
    arena.seal();
    const { seconds, output } = arena.time(command, env);
    const landed = arena.countTasksOnMain();
    if (landed !== work.sleeps.length)
      throw new Error(`${name} landed ${landed} of ${work.sleeps.length} tasks:\n${output.slice(-3000)}`);
    console.error(`  ${name}: ${seconds.toFixed(2)} s`);
    return {
      seconds,
      peakMb: work.measuresMemory && Number(readFileSync(join(arena.top, "peak-kb"), "utf8")) / 1024,
    };
  } finally {
    arena.remove();
  }
}

/** The median seconds of each contender. They take turns, so that a noisy spell hits them alike. */
export function race(names, work, rounds, peerPrograms) {
  const times = Array.from({ length: rounds }, () =>
    names.map((name) => measure(name, work, peerPrograms).seconds),
  );
  return Object.fromEntries(names.map((name, index) => [name, median(times.map((round) => round[index]))]));
}

/** The median seconds of each short command, given as `[arena, argv]`. They take turns too. */
export function timeInTurns(commands) {
  const timeOnce = ([arena, argv]) => {
    const { seconds, exitCode, output } = arena.time(argv);
    if (exitCode !== 0) throw new Error(`${argv.join(" ")} failed:\n${output}`);
    return seconds;
  };
  const rounds = Array.from({ length: SHORT_ROUNDS }, () => commands.map(timeOnce));
  return commands.map((_, index) => median(rounds.map((round) => round[index])));
}
