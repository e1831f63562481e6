// Usage: npm run screenshots [-- FOLDER]. Photographs every page of the dashboard, and renews the one in the docs.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const folder = resolve(process.argv[2] ?? mkdtempSync(join(tmpdir(), "pawl-screenshots-")));
const test = ["test/web/dashboard", "-t", "every page"];
execFileSync(process.execPath, ["test/programs/offline.mjs", "npx", "vitest", "run", ...test], {
  env: { ...process.env, SCREENSHOTS: folder },
  stdio: "inherit",
});
copyFileSync(join(folder, "run-first-screen.png"), "docs/dashboard.png");
console.log(`The pictures are in ${folder}.`);
