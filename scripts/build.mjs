import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });

const programs = {
  pawl: "src/cli/main.ts",
  supervisor: "src/engine/transport/supervisor-main.ts",
  "acp-bridge": "src/agents/acp/bridge-main.ts",
};

await build({
  entryPoints: programs,
  outdir: "dist",
  bundle: true,
  // Each command loads only its own chunks, which keeps `pawl status` close to Node's start-up.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Bundled CommonJS dependencies call `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as bundleRequire } from "node:module"; const require = bundleRequire(import.meta.url);',
  },
  logLevel: "warning",
});
