import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const SOURCE = fileURLToPath(new URL("../../../src/agents/acp/bridge-main.ts", import.meta.url));

/** Builds the ACP bridge into a folder, so that these tests do not depend on `dist` being current. */
export function buildBridge(folder: string): string {
  const outfile = `${folder}/acp-bridge.mjs`;
  buildSync({ entryPoints: [SOURCE], outfile, bundle: true, format: "esm", platform: "node" });
  return outfile;
}
