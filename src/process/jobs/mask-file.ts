import { lstatSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Mask } from "../../core/secrets.ts";

/** Masks a file that a job wrote. One that cannot be masked is removed, so that nothing reads it as it is. */
export function maskFile(file: string, mask: Mask): void {
  try {
    // A link could lead out of the job's sandbox.
    if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return;
    const text = readFileSync(file, "utf8");
    const masked = mask(text);
    if (masked === text) return;
    rmSync(file);
    writeFileSync(file, masked, { flag: "wx" });
  } catch {
    rmSync(file, { force: true });
  }
}
