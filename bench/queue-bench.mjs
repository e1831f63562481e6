// Times `pawl queue status` and `pawl queue add` on an empty queue and on one of 10,000 tasks.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { median } from "./measure.mjs";

const TASKS = 10_000;
const ROUNDS = 21;
const MOST_RATIO = 1.5;

const project = fileURLToPath(new URL("..", import.meta.url));
const top = mkdtempSync(join(tmpdir(), "pawl-queue-bench-"));
const env = { ...process.env, PAWL_HOME: join(top, "home") };

// The product's own code fills the queue, in one process: 10,000 start-ups would take half an hour.
const FILL = `
  import { Session } from "./src/app/session.ts";
  import { addTask } from "./src/queues/add-task.ts";
  const session = new Session(process.argv[2]);
  const journal = session.createJournal();
  journal.transaction(() => {
    for (let number = 0; number < Number(process.argv[3]); number++) {
      const origin = { channel: "chat", target: "team", account: "bot", messageId: String(number) };
      addTask(journal, { queue: "default", message: "Fix bug " + number, priority: number % 7, origin });
    }
  });
  session.close();`;

function buildFiller() {
  const outfile = join(top, "fill.mjs");
  const stdin = { contents: FILL, resolveDir: project };
  buildSync({ stdin, outfile, bundle: true, platform: "node", format: "esm", packages: "external" });
  symlinkSync(join(project, "node_modules"), join(top, "node_modules"));
  return outfile;
}

function makeRepository(filler, tasks) {
  const root = join(top, `queue-of-${tasks}`);
  mkdirSync(root);
  execFileSync("git", ["init", "--quiet", root]);
  execFileSync(process.execPath, [filler, root, String(tasks)], { env });
  return root;
}

function pawl(root, args) {
  const start = performance.now();
  const output = execFileSync(
    process.execPath,
    [join(project, "dist/pawl.js"), "--root", root, "--json", ...args],
    { env },
  );
  return { ms: performance.now() - start, document: JSON.parse(output) };
}

try {
  const filler = buildFiller();
  const roots = [0, TASKS].map((tasks) => makeRepository(filler, tasks));
  const { queued } = pawl(roots[1], ["queue", "status"]).document.counts;
  if (queued !== TASKS) throw new Error(`The long queue holds ${queued} tasks.`);

  for (const args of [
    ["queue", "status"],
    ["queue", "add", "--message", "One more"],
  ]) {
    // They take turns, so that a noisy spell hits both alike.
    const rounds = Array.from({ length: ROUNDS }, () => roots.map((root) => pawl(root, args).ms));
    const [empty, long] = roots.map((_, index) => median(rounds.map((round) => round[index])));
    const ratio = long / empty;
    console.log(
      `queue ${args[1]}: ${empty.toFixed(0)} ms empty, ${long.toFixed(0)} ms with ${TASKS} tasks, ${ratio.toFixed(2)}x`,
    );
    if (ratio > MOST_RATIO) process.exitCode = 1;
  }
} finally {
  rmSync(top, { recursive: true, force: true });
}
