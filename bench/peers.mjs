import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const PACKAGES = ["ralphy-cli@4.7.2", "ralph-tui@0.11.0", "bun@1.5.0"];

/** Installs the peers outside the project, once. Returns the folder of their programs. */
export function installPeers() {
  const folder = join(tmpdir(), `pawl-bench-${PACKAGES.join("-")}`);
  const programs = join(folder, "node_modules/.bin");
  if (!existsSync(programs)) {
    mkdirSync(folder, { recursive: true });
    execFileSync("npm", ["install", "--prefix", folder, ...PACKAGES], { stdio: ["ignore", 2, 2] });
  }
  return programs;
}
