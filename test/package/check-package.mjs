// Usage: node check-package.mjs [WAY...]
// Installs Pawl outside the checkout in each way, and runs a plan with it. A git URL installs the last commit.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const WAYS = ["tarball-local", "tarball-global", "git-local", "git-global"];
const PLAN = "### Task 1: Greet\n\n**Acceptance:** `grep -q hello greeting.txt`\n";
const AGENT = "echo hello > greeting.txt";

const checkout = fileURLToPath(new URL("../..", import.meta.url));
// As in a user's shell, without what `npm run` has set.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD)/.test(name)),
);

function run(cwd, program, ...args) {
  return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
}

function pack(top) {
  run(checkout, "npm", "pack", "--pack-destination", top);
  const tarball = readdirSync(top).find((name) => name.endsWith(".tgz"));
  return join(top, tarball);
}

/** Returns the installed command. */
function install(way, top) {
  const source = way.startsWith("git") ? `git+${pathToFileURL(checkout)}` : pack(top);
  const flags = ["--no-audit", "--no-fund", source];
  if (way.endsWith("global")) {
    run(top, "npm", "install", "--global", "--prefix", top, ...flags);
    return join(top, "bin/pawl");
  }
  writeFileSync(join(top, "package.json"), "{}");
  run(top, "npm", "install", ...flags);
  assert(!existsSync(join(top, "node_modules/@temporalio")), "Temporal's packages must stay optional.");
  run(top, "node", "--input-type=module", "--eval", 'import { runPlan } from "pawl";');
  return join(top, "node_modules/.bin/pawl");
}

function runPlan(pawl, top) {
  const repository = join(top, "repository");
  mkdirSync(repository);
  writeFileSync(join(repository, "plan.md"), PLAN);
  const git = (...args) => run(repository, "git", ...args);
  git("init");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.invalid");
  git("add", ".");
  git("commit", "--message", "Add a plan");

  env.PAWL_HOME = join(top, "home");
  run(repository, pawl, "run", "plan.md", "--agent-command", AGENT);
  assert.equal(git("show", "HEAD:greeting.txt"), "hello\n");
  // These read files of the package other than its programs.
  run(repository, pawl, "skill", "install");
  assert.match(run(repository, pawl, "report", "plan.md"), /Greet/);
}

for (const way of process.argv.length > 2 ? process.argv.slice(2) : WAYS) {
  assert(WAYS.includes(way), `Name one of ${WAYS.join(", ")}.`);
  const top = mkdtempSync(join(tmpdir(), "pawl-package-"));
  try {
    runPlan(install(way, top), top);
    console.log(`${way}: installed, and ran a plan on Node.js ${process.versions.node}`);
  } finally {
    rmSync(top, { recursive: true, force: true });
  }
}
