// npm runs this after `npm ci`, before `npm pack`, and when it installs Pawl from a git URL.
import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, renameSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { npm_config_global, npm_config_global_prefix, _PACOTE_NO_PREPARE_ } = process.env;
if (npm_config_global === "true" && _PACOTE_NO_PREPARE_) unlinkClone();

// In a global install, npm leaves out the development dependencies, which the build bundles.
if (!existsSync("node_modules/esbuild")) {
  const flags = [
    "--global=false",
    "--prefix=.",
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
  ];
  execFileSync("npm", ["ci", ...flags], { stdio: ["ignore", "ignore", "inherit"] });
}
await import("./build.mjs");

/**
 * To build a git URL, npm runs `npm install` in a temporary clone, and passes `--global` on to it. That sets aside
 * the folder being installed and links the clone in its place, so Pawl would be deleted with the clone.
 */
function unlinkClone() {
  const packages = join(npm_config_global_prefix, "lib", "node_modules");
  const installed = join(packages, "pawl");
  const setAside = readdirSync(packages).find((name) => /^\.pawl-\w{8}$/.test(name));
  if (setAside === undefined || !lstatSync(installed).isSymbolicLink()) return;
  unlinkSync(installed);
  renameSync(join(packages, setAside), installed);
}
