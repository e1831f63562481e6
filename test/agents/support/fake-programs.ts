import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRoot } from "./rig.ts";

/** An environment whose PATH holds only scripts of these names, which exit with these codes. */
export function envWithPrograms(exitCodes: Record<string, number>): { PATH: string; HOME: string } {
  const root = createRoot();
  const folder = join(root, "bin");
  mkdirSync(folder);
  for (const [name, code] of Object.entries(exitCodes)) {
    writeFileSync(join(folder, name), `#!/bin/sh\nexit ${code}\n`, { mode: 0o755 });
  }
  return { PATH: folder, HOME: root };
}
