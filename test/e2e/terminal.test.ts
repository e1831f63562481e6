import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { findProgram } from "../../src/process/find-program.ts";
import { AWAIT, PAWL, type Project, planOf, test, until, WRITE } from "../support/project.ts";

const TMUX = findProgram("tmux");

/** Runs a plan on a real terminal: a tmux server of the test's own. */
function runOnTerminal(project: Project, agent: string, flags = "") {
  const tmux = (...args: string[]) =>
    execFileSync(String(TMUX), ["-u", "-S", join(project.out, "tmux"), ...args], {
      cwd: project.root,
      env: { ...project.env, SHELL: "/bin/sh" },
      encoding: "utf8",
    });
  writeFileSync(join(project.out, "agent.sh"), `${AWAIT}\n${agent}`);
  tmux(
    "new-session",
    "-d",
    "-x",
    "140",
    "-y",
    "50",
    `node ${PAWL} run plan.md --agent-command 'sh $OUT/agent.sh' ${flags}; echo "exit $?"; sleep 600`,
  );
  return {
    shows: (pattern: RegExp) => until(() => pattern.exec(tmux("capture-pane", "-p", "-J"))?.input),
    type: (keys: string) => tmux("send-keys", keys, "Enter"),
  };
}

test.skipIf(!TMUX)(
  "a live table shows each task's state, time, cost and last action",
  async ({ project }) => {
    project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
    const terminal = runOnTerminal(project, `echo Thinking hard; await go; ${WRITE}`);
    await terminal.shows(
      /TASK +STATE +TIME +COST +LAST ACTION\n1 Write file 1 +running +[\d.]+m?s +Thinking hard\n2 Write file 2 +pending/,
    );

    project.release("go");
    const screen = await terminal.shows(/exit \d/);
    expect(screen).toMatch(/success: 2 of 2 tasks landed on main.*\n.*\nexit 0/);
    expect(screen.match(/LAST ACTION/g)).toHaveLength(1);
  },
);

test.skipIf(!TMUX)(
  "on a terminal, preflight offers to drop a red check, and the run waits for a gate",
  async ({ project }) => {
    project.init({ "plan.md": planOf(1) });
    const terminal = runOnTerminal(
      project,
      `if [ $PAWL_ACTION = start ]; then echo "Which one?"; else ${WRITE}; fi`,
      "--check false",
    );
    await terminal.shows(/`false` already fails.*\[y\/N\]/);
    terminal.type("y");

    await terminal.shows(/1 Write file 1 +waiting/);
    await project.pawl("gate", "answer", (await project.json("gate", "list")).gates[0].id, "The first.");
    expect(await terminal.shows(/exit \d/)).toMatch(
      /success: 1 of 1 task landed on main; dropped: false.*\n.*\nexit 0/,
    );
  },
);

test.skipIf(!TMUX)("on a terminal, preflight offers to copy an ignored .env", async ({ project }) => {
  project.init({ ".gitignore": ".env\n", "plan.md": planOf(1) }).write({ ".env": "A=1\n" });
  const terminal = runOnTerminal(project, WRITE, "--check 'test -f .env'");
  await terminal.shows(/Copy the ignored \.env into the workspaces\? \[y\/N\]/);
  terminal.type("y");
  expect(await terminal.shows(/exit \d/)).toContain("exit 0");
  expect(project.git("ls-files", ".env")).toBe("");
});
