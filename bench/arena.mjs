import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const PAWL = fileURLToPath(new URL("../dist/pawl.js", import.meta.url));

const STAND_IN = fileURLToPath(new URL("stand-in-claude.sh", import.meta.url));
const TOOLS =
  "sh bash env git cat sleep rm chmod which uname dirname basename readlink sed grep ls mkdir cp".split(" ");
const FILES_A_FOLDER = 100;

/** A fresh repository and home. Its PATH holds the stand-in agent, and no agent of the machine's. */
export class Arena {
  top = mkdtempSync(join(tmpdir(), "pawl-bench-arena-"));
  root = join(this.top, "repo");

  constructor(fileCount, peerPrograms = "") {
    const [bin, home] = [join(this.top, "bin"), join(this.top, "home")];
    for (const folder of [bin, home, this.root]) mkdirSync(folder);
    for (const tool of TOOLS)
      symlinkSync(execFileSync("which", [tool], { encoding: "utf8" }).trim(), join(bin, tool));
    symlinkSync(process.execPath, join(bin, "node"));
    symlinkSync(STAND_IN, join(bin, "claude"));
    this.env = {
      HOME: home,
      PATH: [bin, peerPrograms].filter(Boolean).join(":"),
      GIT_CONFIG_NOSYSTEM: "1",
      DO_NOT_TRACK: "1",
    };

    this.run("git", "init", "--quiet", "--initial-branch=main");
    this.run("git", "config", "user.name", "Bench");
    this.run("git", "config", "user.email", "bench@example.invalid");
    // A repack in the background would take a core from whoever is being timed.
    this.run("git", "config", "gc.auto", "0");
    for (let index = 0; index < fileCount; index++) {
      this.write(
        `src/${Math.floor(index / FILES_A_FOLDER)}/${index}.txt`,
        `${index}\n`.padEnd(1024, `line ${index}\n`),
      );
    }
  }

  write(path, content) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
  }

  /** Commits and packs everything, as in a fresh clone, and lets the disk settle. */
  seal() {
    this.run("git", "add", "--all");
    this.run("git", "commit", "--quiet", "--message", "Start");
    this.run("git", "gc", "--quiet");
    execFileSync("sync");
  }

  run(program, ...args) {
    return execFileSync(program, args, {
      cwd: this.root,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 2 ** 30,
    });
  }

  /** Wall seconds until the command exits. */
  time([program, ...args], env = {}) {
    const began = performance.now();
    const options = {
      cwd: this.root,
      env: { ...this.env, ...env },
      encoding: "utf8",
      stdio: ["ignore", "pipe", "pipe"],
      maxBuffer: 2 ** 30,
    };
    const { status, stdout, stderr } = spawnSync(program, args, options);
    return { seconds: (performance.now() - began) / 1000, exitCode: status, output: stdout + stderr };
  }

  countTasksOnMain() {
    return this.run("git", "ls-tree", "--name-only", "main").match(/^task-\d+\.txt$/gm)?.length ?? 0;
  }

  remove() {
    execFileSync("rm", ["-rf", this.top]);
  }
}
