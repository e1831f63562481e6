// Installs the pinned programs, and links each into a folder of its own under node_modules/.pawl-bin,
// so that a test can put exactly one of them on its PATH.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

const script = fileURLToPath(import.meta.url);
const folder = dirname(script);
const modules = join(folder, "node_modules");
const links = join(modules, ".pawl-bin");
const stamp = join(links, "stamp");
const platform = `${process.platform}-${process.arch}`;

// Install scripts do not run, so native programs are taken straight from their platform packages.
const USUAL = {
  claude: `@anthropic-ai/claude-code-${platform}/claude`,
  codex: "@openai/codex/bin/codex.js",
  pnpm: "pnpm/bin/pnpm.cjs",
};

// These are the package's devDependencies: half of the download, which only the full suite runs.
const OTHERS = {
  copilot: `@github/copilot-${platform}/copilot`,
  gemini: "@google/gemini-cli/bundle/gemini.js",
  opencode: `opencode-${platform}/bin/opencode`,
};

const wantsAll = process.env.PAWL_TEST_ALL_AGENTS === "1";
const executables = Object.entries(wantsAll ? { ...USUAL, ...OTHERS } : USUAL);

function link(name, executable) {
  const target = join(modules, executable);
  if (!existsSync(target)) throw new Error(`${name} has no build for ${platform}: ${target} is missing.`);
  const home = join(links, name);
  rmSync(home, { recursive: true, force: true });
  mkdirSync(home, { recursive: true });
  symlinkSync(relative(home, target), join(home, name));
}

const wanted = createHash("sha256")
  .update(readFileSync(join(folder, "package-lock.json")))
  .update(JSON.stringify([USUAL, OTHERS]))
  .digest("hex");

const isCurrent = existsSync(stamp) && readFileSync(stamp, "utf8") === wanted;
if (!isCurrent || executables.some(([name]) => !existsSync(join(links, name)))) {
  const scope = wantsAll ? "--include=dev" : "--omit=dev";
  execFileSync("npm", ["ci", scope, "--ignore-scripts", "--no-audit", "--no-fund"], {
    cwd: folder,
    stdio: "inherit",
  });
  for (const [name, executable] of executables) link(name, executable);
  writeFileSync(stamp, wanted);
}
