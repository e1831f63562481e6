import { PAWL } from "./arena.mjs";

const titleOf = (seconds, index) => `Write JOB-${index + 1}-${seconds}s`;

/** Each sets the work up in its own plan format, and returns the command to time. */
export const CONTENDERS = {
  pawl(arena, { sleeps, jobs, check = "true", hasOwnChecks }) {
    const tasks = sleeps.map((seconds, index) => {
      const acceptance = hasOwnChecks ? `\n**Acceptance:** \`test -f task-${index + 1}.txt\`` : "";
      return `### Task ${index + 1}: ${titleOf(seconds, index)}\n\n**Blocked by:** none${acceptance}\n`;
    });
    arena.write("plan.md", `# Benchmark\n\n${tasks.join("\n")}`);
    // The peers have no sandbox and no reviewer either.
    const flags = ["--jobs", `${jobs}`, "--check", check, "--unconfined", "--review", "never"];
    return { command: ["node", PAWL, "run", "plan.md", ...flags] };
  },

  ralphy(arena, { sleeps, jobs }) {
    const tasks = sleeps.map(
      (seconds, index) =>
        `  - title: ${titleOf(seconds, index)}\n    completed: false\n    parallel_group: 1\n`,
    );
    arena.write("tasks.yaml", `tasks:\n${tasks.join("")}`);
    arena.run("ralphy", "--init");
    const command = [
      "ralphy",
      "--yaml",
      "tasks.yaml",
      "--no-browser",
      "--parallel",
      "--max-parallel",
      `${jobs}`,
    ];
    return { command, env: { STAND_IN_COMMITS: "1" } };
  },

  "ralph-tui"(arena, { sleeps, jobs }) {
    const userStories = sleeps.map((seconds, index) => {
      const title = titleOf(seconds, index);
      return {
        id: `US-${index + 1}`,
        title,
        description: title,
        acceptanceCriteria: [],
        priority: 1,
        passes: false,
      };
    });
    arena.write("prd.json", JSON.stringify({ name: "Benchmark", userStories }));
    arena.write(
      ".ralph-tui/config.toml",
      'configVersion = "2.1"\ntracker = "json"\nautoCommit = true\nagent = "claude"\n',
    );
    arena.write(".gitignore", ".ralph-tui/*\n!.ralph-tui/config.toml\n");
    const flags = "--headless --no-setup --no-notify --iterations 100 --delay 0 --direct-merge".split(" ");
    return { command: ["ralph-tui", "run", "--prd", "prd.json", ...flags, "--parallel", `${jobs}`] };
  },
};
