// npm runs this after `npm ci`, before `npm pack`, and when it installs Pawl from a git URL.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

// For `npm install --global`, npm leaves out the development dependencies, which the build bundles.
if (!existsSync("node_modules/esbuild")) {
  const flags = ["--global=false", "--prefix=.", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", ["ci", ...flags], { stdio: ["ignore", "ignore", "inherit"] });
}
await import("./build.mjs");
