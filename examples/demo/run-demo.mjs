// Runs plan.md in a scratch repository, through the real engine, with a scripted agent. It needs no account.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "pawl-demo-"));
const repository = join(scratch, "text-library");
const env = {
  ...process.env,
  PAWL_HOME: join(scratch, "pawl-home"),
  DEMO_AGENT: here("scripted-agent.mjs"),
  // Your own git settings, such as signing and hooks, stay out of the demo.
  GIT_CONFIG_GLOBAL: "/dev/null",
};
const git = (...args) => execFileSync("git", args, { cwd: repository, env, encoding: "utf8" });

mkdirSync(join(repository, "src"), { recursive: true });
copyFileSync(here("plan.md"), join(repository, "plan.md"));
writeFileSync(join(repository, "src/index.js"), "// The library's exports.\n");
writeFileSync(
  join(repository, "package.json"),
  '{ "type": "module", "scripts": { "test": "node --test" } }\n',
);
git("init", "--quiet", "--initial-branch=main");
git("config", "user.name", "Pawl demo");
git("config", "user.email", "demo@example.invalid");
git("add", "--all");
git("commit", "--quiet", "--message", "Start the library");

console.log("The agent here is a script, not a model. It causes one conflict, hangs once,");
console.log("and once claims success without doing anything.\n");
const args = ["run", "plan.md", "--agent-command", 'node "$DEMO_AGENT"', "--idle-timeout", "3s"];
const { status } = spawnSync(process.execPath, [here("../../dist/pawl.js"), ...args], {
  cwd: repository,
  env,
  stdio: "inherit",
});

console.log(`\n$ git log --oneline\n${git("log", "--oneline")}`);
console.log(`To see every attempt and check:\n  node dist/pawl.js audit --root ${repository}`);
process.exitCode = status ?? 1;
