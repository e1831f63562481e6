import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect } from "vitest";
import { SCRIPTS } from "../../src/cli/completion-scripts.ts";
import { createProgram } from "../../src/cli/program.ts";
import { parseConfig } from "../../src/config/parse-config.ts";
import { findProgram } from "../../src/process/find-program.ts";
import { PAWL, test } from "../support/project.ts";

const COMPLETE = {
  bash(script: string, line: string) {
    const words = `COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))`;
    const input = `${script}\n${words}; _pawl; echo "\${COMPREPLY[@]}"`;
    return execFileSync("bash", { input, encoding: "utf8" }).trim();
  },
  zsh(script: string, line: string) {
    // These two exist only in the line editor.
    const editor = `compdef() {}; compadd() { print -r -- \${(M)@:#$PREFIX*}; }`;
    const input = `${editor}\n${script}\nwords=(${line}); CURRENT=$#words; PREFIX=$words[-1]; _pawl`;
    return execFileSync("zsh", ["-f"], { input, encoding: "utf8" }).trim();
  },
  fish(script: string, line: string) {
    const input = `${script}\ncomplete --do-complete '${line}' | string join ' '; true`;
    return execFileSync("fish", ["--no-config", "-c", input], { encoding: "utf8" }).trim();
  },
};

describe.for(["bash", "zsh", "fish"] as const)("completion in %s", (shell) => {
  test.runIf(findProgram(shell)).for([
    ["pawl que", "queue"],
    ["pawl journal re", "rebuild"],
    ["pawl --root x queue run --task-i", "--task-id"],
    ["pawl run plan.md --jo", "--jobs"],
    ["pawl gate list --js", "--json"],
  ])("%s", ([line, expected]) => {
    expect(COMPLETE[shell](SCRIPTS[shell](createProgram()), line)).toBe(expected);
  });
});

test("the completion script is printed outside a repository too", async ({ project }) => {
  const { stdout } = await project.start(["completion", "bash"], { cwd: project.out }).ended;
  expect(COMPLETE.bash(stdout, "pawl compl")).toBe("completion");
});

test("a mistyped command or flag gets a suggestion", async ({ project }) => {
  project.init();
  expect((await project.pawl("stauts")).stderr).toContain("Did you mean status?");
  expect((await project.pawl("run", "plan.md", "--job", "2")).stderr).toContain("Did you mean --jobs?");
});

test.for([
  ["chekcs: npm test", "Did you mean checks?"],
  ["Idle_Timeout: 3m", "Did you mean idleTimeout?"],
  ["budget: { tsak: 3 }", "Did you mean task?"],
  ["fallback: [{ name: codex, modle: x }]", "Did you mean model?"],
  ["queues: { docs: { chceks: x } }", "Did you mean checks?"],
  ["sinks: { team: { type: slack, taget: x } }", "Did you mean target?"],
  ["budget: { fortnight: 3 }", "Use one of these keys: task, run, day."],
])("the config %s gets a suggestion", ([text, fix]) => {
  expect(() => parseConfig(text, "config.yaml")).toThrow(fix);
});

test("an install without its SQLite driver says how to mend it", async ({ project }) => {
  project.init();
  cpSync(dirname(PAWL), join(project.top, "dist"), {
    recursive: true,
    filter: (file) => !/\.cache/.test(file),
  });
  expect(() => project.sh("node ../dist/pawl.js status")).toThrow("SQLite driver is not built");
});
