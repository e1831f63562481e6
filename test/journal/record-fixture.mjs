// Usage: node record-fixture.mjs
// Writes to fixtures/ a small journal as the built Pawl stores it, and what Pawl answers from it.
// Run it once for each release. A fixture never changes afterwards.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const PAWL = process.env.PAWL ?? fileURLToPath(new URL("../../dist/pawl.js", import.meta.url));

const AGENT = `case $PAWL_TASK_ID in
  2) test $PAWL_ATTEMPT = 1 && touch wrong.txt || touch 2.txt ;;
  3) echo '{"question": "Which colour?"}' > "$PAWL_REPORT_FILE" ;;
  *) touch "$PAWL_TASK_ID.txt" done.txt ;;
esac`;

const FILES = {
  "plan.md": [1, 2, 3]
    .map((id) => `### Task ${id}: File ${id}\n**Acceptance:** \`test -f ${id}.txt\`\n`)
    .join("\n"),
  "charter.md":
    "For the next 10 minutes run the plan `short.md`. Report every 5 minutes. Never modify `db/**`.\n",
  "short.md": "### Task 7: File 7\n**Acceptance:** `test -f 7.txt`\n",
  ".pawl/config.yaml": JSON.stringify({
    agent: { command: AGENT },
    checks: ["true"],
    sinks: { log: { type: "command", command: "true" } },
    notify: ["log"],
  }),
  ".pawl/projects/shop.yaml": JSON.stringify({
    outcome: "A shop",
    scope: { in: ["cart"] },
    requirements: [{ id: "R1", text: "It is done.", items: ["cart"], check: "test -f done.txt" }],
    backlog: [{ id: "cart", title: "Add the cart", checks: ["test -f done.txt"] }],
  }),
};

const WORK = [
  ["run", "plan.md"],
  ["queue", "add", "--message", "Écrire 文件"],
  ["queue", "run"],
  ["code", "task-autoflow", "--task-id", "q1"],
  ["queue", "add", "--message", "Later"],
  ["project", "run"],
  ["run", "short.md", "--charter", "charter.md"],
  ["loop", "add", "audit", "--every", "1d", "--command", "true"],
  ["loop", "run", "audit"],
  ["tracker", "add", "Tidy up"],
];

const QUESTIONS = [
  ["status", "--all"],
  ["audit", "plan.md"],
  ["gate", "list", "--all"],
  ["outbox", "list", "--all"],
  ["queue", "status"],
  ["loop", "history", "audit"],
  ["tracker", "list"],
  ["window", "list"],
];

const root = mkdtempSync("/tmp/pawl-");
const env = { PATH: process.env.PATH, HOME: root, PAWL_HOME: `${root}-home` };
const git = (...args) => execFileSync("git", args, { cwd: root, env, stdio: "ignore" });

function pawl(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [PAWL, ...args], {
    cwd: root,
    env,
    encoding: "utf8",
  });
  if (status !== 0 && status !== 3) throw new Error(`pawl ${args.join(" ")}: ${stdout}${stderr}`);
  return stdout;
}

for (const [path, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}
git("init", "--initial-branch=main");
git("config", "user.name", "Test");
git("config", "user.email", "test@example.invalid");
git("add", ".");
git("commit", "--message", "First");
for (const args of WORK) pawl(...args);

const fixture = fileURLToPath(new URL(`fixtures/${pawl("--version").trim()}`, import.meta.url));
const answers = QUESTIONS.map((args) => ({ args, answer: JSON.parse(pawl(...args, "--json")) }));
const chain = JSON.parse(pawl("journal", "verify", "--json"));
writeFileSync(`${fixture}.json`, `${JSON.stringify({ root, chain, answers })}\n`);
writeFileSync(`${fixture}.db.gz`, gzipSync(readFileSync(join(root, ".git/pawl/journal.db"))));
for (const folder of [root, env.PAWL_HOME]) rmSync(folder, { recursive: true });
