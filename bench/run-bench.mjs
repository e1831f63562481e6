// Usage: npm run bench [-- ROW...]. Prints a Markdown table; docs/performance.md explains each row.
import { measureDashboard } from "./dashboard-bench.mjs";
import { measureFaces, SCALE } from "./faces/faces-bench.mjs";
import { measure, median, race } from "./measure.mjs";
import { installPeers } from "./peers.mjs";
import { measureQueue } from "./queue-bench.mjs";
import { measureIdleServer } from "./server-bench.mjs";
import { measureStatus } from "./status-bench.mjs";
import { measureOnWorkers } from "./workers-bench.mjs";

const PEERS = ["ralphy", "ralph-tui"];
const UNEVEN = [1, 6, 2, 3, 5, 1, 4, 2, 6, 1, 3, 2, 1, 5, 2, 4, 3, 1, 6, 2, 4, 1, 5, 3];

const instant = (count) => Array(count).fill(0);
const seconds = (value) => `${value.toFixed(2)} s`;
const milliseconds = (value) => `${(value * 1000).toFixed(0)} ms`;
const times = (ratio) => `${ratio.toFixed(2)}x`;
const listTimes = (results) =>
  Object.entries(results)
    .map(([name, value]) => `${name} ${seconds(value)}`)
    .join(", ");

function againstPeers(work, rounds, factor) {
  const results = race(["pawl", ...PEERS], work, rounds, installPeers());
  const ratio = Math.min(...PEERS.map((peer) => results[peer])) / results.pawl;
  return {
    measured: listTimes(results),
    result: `${times(ratio)} faster`,
    target: `${factor}x faster`,
    isMet: ratio >= factor,
  };
}

/** When the last task ends, if each goes to the first free slot and nothing else takes any time. */
function idealRefill(sleeps, jobs) {
  const slots = Array(jobs).fill(0);
  for (const sleep of sleeps) slots[slots.indexOf(Math.min(...slots))] += sleep;
  return Math.max(...slots);
}

const ROWS = {
  large: [
    "40 instant tasks, 4 jobs, 20,000 files",
    () => againstPeers({ files: 20_000, jobs: 4, sleeps: instant(40) }, 1, 4),
  ],
  small: ["The same on 50 files", () => againstPeers({ files: 50, jobs: 4, sleeps: instant(40) }, 7, 2)],
  uneven: [
    "24 tasks of 1 to 6 s, 4 jobs",
    () => {
      const results = race(["pawl", ...PEERS], { files: 50, jobs: 4, sleeps: UNEVEN }, 1, installPeers());
      const ratio = results.pawl / idealRefill(UNEVEN, 4);
      return {
        measured: listTimes(results),
        result: `${times(ratio)} the ideal`,
        target: "1.07x",
        isMet: ratio <= 1.07,
      };
    },
  ],
  suite: [
    "24 tasks of 2 s, 8 jobs, a 2 s test suite",
    () => {
      const { pawl } = race(["pawl"], { files: 50, jobs: 8, sleeps: Array(24).fill(2), check: "sleep 2" }, 1);
      return {
        measured: seconds(pawl),
        result: `${times(pawl / 50)} of 50 s`,
        target: "a third",
        isMet: pawl < 50 / 3,
      };
    },
  ],
  scale: [
    "1,000 tasks against 100",
    () => {
      const work = (count) => ({ files: 50, jobs: 4, sleeps: instant(count), measuresMemory: true });
      const few = median([1, 2, 3].map(() => measure("pawl", work(100)).seconds)) / 100;
      const { seconds: total, peakMb } = measure("pawl", work(1000));
      const ratio = total / 1000 / few;
      const measured = `${milliseconds(total / 1000)} against ${milliseconds(few)} a task`;
      return {
        measured,
        result: `${times(ratio)}, ${peakMb.toFixed(0)} MB`,
        target: "1.3x, 150 MB",
        isMet: ratio <= 1.3 && peakMb < 150,
      };
    },
  ],
  status: [
    "`pawl status`, 1,000,000 events",
    () => {
      const { node, text, json } = measureStatus({ tasksPerRun: 100, events: 1_000_000 });
      const ratio = Math.max(text, json) / node;
      const measured = `${milliseconds(text)}, with --json ${milliseconds(json)}; \`node -e 0\` ${milliseconds(node)}`;
      return { measured, result: times(ratio), target: "2.5x", isMet: ratio <= 2.5 };
    },
  ],
  queue: [
    "`queue status` and `queue add`, 10,000 tasks against none",
    () => {
      const pairs = Object.values(measureQueue(10_000));
      const measured = pairs
        .map(([empty, long]) => `${milliseconds(long)} against ${milliseconds(empty)}`)
        .join("; ");
      const ratio = Math.max(...pairs.map(([empty, long]) => long / empty));
      return { measured, result: times(ratio), target: "1.5x", isMet: ratio <= 1.5 };
    },
  ],
  faces: [
    "Each operation through the CLI, HTTP and MCP, at ten times the usual size",
    () => {
      const calls = measureFaces().toSorted((a, b) => b.largeMs - a.largeMs);
      const describe = ({ call, usualMs, largeMs }) =>
        `\`${call}\` ${largeMs.toFixed(0)} ms against ${usualMs.toFixed(0)} ms`;
      for (const call of calls) console.error(`  ${describe(call)}`);
      const [worst] = calls.toSorted((a, b) => b.growth - a.growth);
      // Half as much again, for noise and for what no longer fits a cache.
      const limit = 1.5 * SCALE;
      return {
        measured: `Slowest of ${calls.length}: ${describe(calls[0])}. Worst growth: ${describe(worst)}`,
        result: times(worst.growth),
        target: `${limit}x`,
        isMet: worst.growth <= limit,
      };
    },
  ],
  dashboard: [
    "The dashboard, with 1,000 tasks and a 100 MB transcript",
    async () => {
      const { slowestFrame, ...steps } = await measureDashboard({ tasks: 1000, transcriptMb: 100 });
      const measured = Object.entries(steps).map(([step, value]) => `${step} ${milliseconds(value)}`);
      const slowest = Math.max(...Object.values(steps));
      return {
        measured: `${measured.join(", ")}; slowest frame while scrolling ${milliseconds(slowestFrame)}`,
        result: milliseconds(slowest),
        target: "500 ms",
        isMet: slowest <= 0.5,
      };
    },
  ],
  idle: [
    "`pawl serve`, idle with 1,000 loops",
    () => {
      const { cpuPercent, freshMb, usedMb } = measureIdleServer({ loops: 1000, seconds: 60 });
      return {
        measured: `${freshMb.toFixed(0)} MB at the start, ${usedMb.toFixed(0)} MB after use`,
        result: `${cpuPercent.toFixed(2)}% of a core`,
        target: "1%, 100 MB",
        isMet: cpuPercent < 1 && Math.max(freshMb, usedMb) < 100,
      };
    },
  ],
};

// These need `temporal` on PATH, so they run only when named.
const TEMPORAL_ROWS = {
  workers: [
    "18 tasks of 10 s, three workers against one, 2 jobs each",
    async () => {
      const work = { jobsEach: 2, sleeps: Array(18).fill(10) };
      const one = await measureOnWorkers({ ...work, workers: 1 });
      const three = await measureOnWorkers({ ...work, workers: 3 });
      const ratio = one.seconds / three.seconds;
      const measured = `${seconds(three.seconds)} against ${seconds(one.seconds)}`;
      return { measured, result: times(ratio), target: "2.7x", isMet: ratio >= 2.7 };
    },
  ],
  coordinator: [
    "The cost of a task: 220 instant ones less 20, three workers, 4 jobs each",
    async () => {
      const few = await measureOnWorkers({ workers: 3, jobsEach: 4, sleeps: instant(20) });
      const many = await measureOnWorkers({ workers: 3, jobsEach: 4, sleeps: instant(220) });
      const [cpu, wall] = [(many.cpuMs - few.cpuMs) / 1000 / 200, (many.seconds - few.seconds) / 200];
      return {
        measured: `${milliseconds(wall)} of wall time a task, ${many.peakMb.toFixed(0)} MB`,
        result: `${milliseconds(cpu)} of the coordinator's CPU`,
        target: "250 ms",
        isMet: cpu <= 0.25,
      };
    },
  ],
};

const ALL_ROWS = { ...ROWS, ...TEMPORAL_ROWS };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROWS);
const unknown = names.find((name) => !(name in ALL_ROWS));
if (unknown !== undefined)
  throw new Error(`There is no row "${unknown}". Choose from ${Object.keys(ALL_ROWS).join(", ")}.`);

console.log("| Work | Measured | Result | Target |\n| --- | --- | --- | --- |");
for (const [work, run] of names.map((name) => ALL_ROWS[name])) {
  const { measured, result, target, isMet } = await run();
  console.log(`| ${work} | ${measured} | ${result} | ${target}: ${isMet ? "met" : "missed"} |`);
  if (!isMet) process.exitCode = 1;
}
