import { execFileSync, spawn } from "node:child_process";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { test as base } from "vitest";
import { sendSignal } from "../../src/process/reap.ts";
import { toolFolder } from "./real-agents.ts";

export const PAWL = fileURLToPath(new URL("../../dist/pawl.js", import.meta.url));

/** A real repository in a temporary folder, with an environment that holds nothing of the machine's. */
export class Project {
  /** Holds the repository, Pawl's home and whatever a test's agents leave for it. */
  top = realpathSync(mkdtempSync(join(tmpdir(), "pawl-test-")));
  root = join(this.top, "repo");
  /** A folder outside the repository, which scripted agents and checks know as `$OUT`. */
  out = join(this.top, "out");
  env: Record<string, string> = {
    HOME: join(this.top, "home"),
    PAWL_HOME: join(this.top, "pawl"),
    PATH: toolFolder(join(this.top, "tools")),
    OUT: this.out,
    GIT_CONFIG_NOSYSTEM: "1",
  };

  /** More flags for each `startRun`. The remote suite sets this, to put the same scenarios on a worker. */
  static placeRun = (_project: Project): string[] => [];

  constructor() {
    for (const folder of [this.out, join(this.top, "home")]) mkdirSync(folder);
  }

  /** Makes the repository, with these files as its first commit. */
  init(files: Record<string, string> | null = {}) {
    mkdirSync(this.root, { recursive: true });
    this.git("init", "--quiet", "--initial-branch=main", "--template=");
    this.git("config", "user.name", "Test");
    this.git("config", "user.email", "test@example.invalid");
    if (files !== null) this.commit({ "README.md": "# Example\n", ...files }, "First");
    return this;
  }

  /** A file that starts with `#!` is made executable. */
  write(files: Record<string, string>) {
    for (const [path, content] of Object.entries(files)) {
      const file = join(this.root, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
      if (content.startsWith("#!")) chmodSync(file, 0o755);
    }
  }

  commit(files: Record<string, string>, message = "By the user") {
    this.write(files);
    this.git("add", "--", ...Object.keys(files));
    this.git("commit", "--quiet", "--no-verify", "-m", message, "--", ...Object.keys(files));
  }

  read(path: string) {
    return readFileSync(join(this.root, path), "utf8");
  }

  has(path: string) {
    return existsSync(join(this.root, path));
  }

  git(...args: string[]) {
    return execFileSync("git", args, {
      cwd: this.root,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
    }).trimEnd();
  }

  sh(script: string) {
    return execFileSync("sh", ["-ec", script], {
      cwd: this.root,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
    }).trimEnd();
  }

  head(branch = "main") {
    return this.git("rev-parse", branch);
  }

  /** The tasks that have a commit on the branch, oldest first. */
  landed(branch = "main") {
    return this.git("log", "--reverse", "--format=%(trailers:key=Pawl-Task,valueonly)", branch)
      .split("\n")
      .filter(Boolean);
  }

  /** The lines that agents or checks appended to `$OUT/<name>`. */
  lines(name: string) {
    const file = join(this.out, name);
    return existsSync(file) ? readFileSync(file, "utf8").trimEnd().split("\n") : [];
  }

  /** Lets go of a script that runs `await NAME`. */
  release(name: string) {
    writeFileSync(join(this.out, name), "");
  }

  /** Starts the built `bin` in a process group of its own. */
  start(args: string[], { cwd = this.root, env = {} }: { cwd?: string; env?: Record<string, string> } = {}) {
    const child = spawn(process.execPath, [PAWL, ...args], {
      cwd,
      env: { ...this.env, ...env },
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        output[stream] += text;
      });
    }
    const ended = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
      child.on("close", (code) => resolve({ code, ...output }));
    });
    const kill = (signal: NodeJS.Signals = "SIGKILL") => {
      child.kill(signal);
      return ended;
    };
    return { child, output, ended, kill };
  }

  pawl(...args: string[]) {
    return this.start(args).ended;
  }

  async json(...args: string[]) {
    return JSON.parse((await this.pawl(...args, "--json")).stdout);
  }

  /** Starts `pawl run plan.md` with a shell script as the agent. Each invocation is noted in `$OUT/calls`. */
  startRun(script: string, ...flags: string[]) {
    const prelude = `echo "$PAWL_TASK_ID $PAWL_ACTION" >> "$OUT/calls"; ${AWAIT}`;
    const agent = ["--agent-command", `${prelude}\n${script}`];
    return this.start(["run", "plan.md", "--json", ...agent, ...Project.placeRun(this), ...flags]);
  }

  /** The same, to its end. `run` is the JSON document, and `tasks` are by id. */
  async run(script: string, ...flags: string[]) {
    return readRun(await this.startRun(script, ...flags).ended);
  }

  /** The live processes that inherited this project's environment. */
  processes() {
    const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
    return pids.filter((pid) => readOrNothing(`/proc/${pid}/environ`).includes(`=${this.top}/`)).map(Number);
  }

  /** Those of them that run `sleep 600`, which is how the tests' agents hang. */
  sleepers() {
    return this.processes().filter(
      (pid) => readOrNothing(`/proc/${pid}/cmdline`) === ["sleep", "600", ""].join("\0"),
    );
  }

  /** Only what this test started carries its folder in its environment. */
  signalAll(signal: NodeJS.Signals) {
    return this.processes().filter((pid) => sendSignal(pid, signal)).length;
  }

  /** As in a power cut: all are frozen first, so that none reacts to another's death. */
  killAll() {
    this.signalAll("SIGSTOP");
    while (this.signalAll("SIGKILL") > 0);
  }

  remove() {
    this.killAll();
    rmSync(this.top, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Defines the shell function `await NAME`, which waits until `$OUT/NAME` exists. */
export const AWAIT = 'await() { until [ -e "$OUT/$1" ]; do sleep 0.02; done; }';

/** An agent that does the usual test task: it writes `<id>.txt`. */
export const WRITE = 'echo "$PAWL_TASK_ID" > "$PAWL_TASK_ID.txt"';

export function readRun(result: { code: number | null; stdout: string; stderr: string }) {
  const run = JSON.parse(result.stdout);
  const tasks = Object.fromEntries((run.tasks ?? []).map((task) => [task.id, task]));
  return { ...result, run, tasks };
}

interface TaskSketch {
  title?: string;
  /** Absent: none. */
  needs?: string;
  files?: string[];
  /** Absent: that `<id>.txt` exists. Null: no check. */
  check?: string | null;
  text?: string;
}

/** A Markdown plan whose tasks are numbered from 1. A number stands for that many usual tasks. */
export function planOf(sketches: number | TaskSketch[]) {
  const list: TaskSketch[] = typeof sketches === "number" ? Array(sketches).fill({}) : sketches;
  const tasks = list.map((sketch, index) => {
    const id = index + 1;
    const {
      title = `Write file ${id}`,
      needs = "none",
      files = [`${id}.txt`],
      check = `test -f ${id}.txt`,
      text,
    } = sketch;
    const fields = [
      `**Blocked by:** ${needs}`,
      files.length > 0 && `**Files:** ${files.map((file) => `\`${file}\``).join(", ")}`,
      text,
      check !== null && `**Acceptance:** \`${check}\``,
    ];
    return [`### Task ${id}: ${title}`, ...fields.filter(Boolean)].join("\n\n");
  });
  return `# Example plan\n\nShared context for every task.\n\n${tasks.join("\n\n")}\n`;
}

/** Waits for a condition. The test's own time limit ends the wait. */
export async function until<T>(condition: () => T | Promise<T>) {
  for (;;) {
    const value = await condition();
    if (value) return value;
    await sleep(20);
  }
}

function readOrNothing(file: string) {
  try {
    return readFileSync(file, "latin1");
  } catch {
    return "";
  }
}

export const test = base.extend<{ project: Project }>({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's dependencies from this pattern.
  async project({}, use) {
    const project = new Project();
    await use(project);
    project.remove();
  },
});
