import { Arena, PAWL } from "../arena.mjs";
import { CONTENDERS } from "../contenders.mjs";
import { bundleSource } from "../run-source.mjs";

export const SCALE = 10;
// Below this, a time is mostly noise.
const FLOOR_MS = 3;

const CONFIG = `review: never
checks: ["true"]
sinks:
  chat: { type: command, command: "cat > /dev/null" }
`;
const ORIGIN = "--source-channel chat --source-target team --source-account chat --source-message-id 1";

/** Each call through each face: its milliseconds at the usual size and at ten times that, and their ratio. */
export function measureFaces() {
  const programs = ["faces/fill-faces.ts", "faces/time-faces.ts"].map(bundleSource);
  const [usual, large] = [1, SCALE].map((size) => timeAt(size, programs));
  return Object.entries(large).map(([call, largeMs]) => ({
    call,
    usualMs: usual[call],
    largeMs,
    growth: largeMs / Math.max(usual[call], FLOOR_MS),
  }));
}

function timeAt(size, [fill, time]) {
  const arena = new Arena(50 * size);
  try {
    prepare(arena, size, fill);
    return JSON.parse(arena.run("node", time, PAWL));
  } finally {
    arena.remove();
  }
}

/** One real queue task and one real run are the patterns for the history. The newest run is real too. */
function prepare(arena, size, fill) {
  const pawl = (...args) => arena.run("node", PAWL, ...args);
  const { command } = CONTENDERS.pawl(arena, { jobs: 4, sleeps: Array(10 * size).fill(0) });
  arena.write("old.md", [901, 902, 903, 904, 905].map((job) => `- [ ] Write JOB-${job}-0s\n`).join(""));
  arena.write("night.md", "- [ ] Write JOB-906-0s\n");
  arena.write("charter.md", writeCharter(size));
  arena.write(".pawl/config.yaml", CONFIG);
  arena.write(".pawl/projects/shop.yaml", writeProject(5 * size));
  arena.seal();

  pawl("queue", "add", "--message", "Write JOB-900-0s", ...ORIGIN.split(" "));
  pawl("queue", "run", "--unconfined");
  pawl("run", "old.md", "--unconfined");
  arena.run("node", fill, `${size}`);
  arena.run(...command);
}

function writeCharter(size) {
  return `The window lasts ${13 * size} hours.

- Run the plan \`night.md\`.
- Report every 3 hours.
- The agent should update \`NOTES.md\` every 3 hours.
- Run \`true\` after each landing.
- Never touch \`db/schema.sql\`.
- I approve before close.
`;
}

function writeProject(items) {
  const ids = Array.from({ length: items }, (_, index) => `part-${index}`);
  return JSON.stringify({
    brief: "A shop.",
    outcome: "It sells.",
    scope: { in: ["the cart"], out: ["payments"] },
    requirements: ids.map((id) => ({
      id: `R-${id}`,
      text: `It has ${id}.`,
      items: [id],
      check: `test -e ${id}`,
    })),
    backlog: ids.map((id, index) => ({
      id,
      title: `Write ${id}`,
      needs: ids[index - 1],
      checks: `test -s ${id}`,
    })),
  });
}
