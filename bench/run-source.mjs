import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Bundles a TypeScript file of this folder, which may use Pawl's own source. Returns the bundle's path. */
export function bundleSource(file) {
  // Inside the project, where the bundle finds SQLite.
  const outfile = here(`../node_modules/.cache/${file}.mjs`);
  buildSync({
    entryPoints: [here(file)],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  return outfile;
}

export function runSource(file, ...args) {
  execFileSync(process.execPath, [bundleSource(file), ...args], { stdio: "inherit" });
}
