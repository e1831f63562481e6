import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildWeb } from "./build-web.mjs";
import { writeLicenses } from "./write-licenses.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });

// The bundles are CommonJS: it starts faster, and a module's code runs only when a command imports it.
const PRELUDE = '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;';
const shared = {
  outdir: "dist",
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "node20",
  // A smaller source loads faster. Build with PAWL_DEBUG=1 for readable stack traces.
  minify: !process.env.PAWL_DEBUG,
  lineLimit: 500,
  metafile: true,
  logLevel: "warning",
  define: { "import.meta.url": "bundleUrl" },
};

const commandLine = await build({
  ...shared,
  entryPoints: { cli: "src/cli/main.ts", status: "src/cli/status-main.ts" },
  entryNames: "[name]-[hash]",
  write: false,
  // src/cli/bin.ts evaluates the file, and calls this function.
  banner: { js: `(function (require, __filename) { ${PRELUDE}` },
  footer: { js: "})" },
});
const [cli, status] = commandLine.outputFiles.map(({ path }) => basename(path));

const programs = await build({
  ...shared,
  entryPoints: {
    pawl: "src/cli/bin.ts",
    supervisor: "src/engine/transport/supervisor-main.ts",
    "acp-bridge": "src/agents/acp/bridge-main.ts",
    library: "src/library/index.ts",
    "agent-module": "src/library/agent-module-main.ts",
  },
  banner: { js: PRELUDE },
  define: { ...shared.define, BUNDLES: JSON.stringify({ cli, status }) },
});

// esbuild leaves regular expressions as they are, and one character past ASCII doubles the source in memory.
const escapeUnit = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
for (const { path, text } of commandLine.outputFiles)
  writeFileSync(path, text.replace(/[\u0080-\uffff]/g, escapeUnit));
copyFileSync("src/library/api.d.ts", "dist/library.d.ts");
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
writeLicenses([commandLine, programs, await buildWeb()]);
