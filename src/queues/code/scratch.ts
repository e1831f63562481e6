import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Lends a path that nothing else uses, and removes what is there afterwards. */
export async function withScratchFile<T>(work: (file: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "pawl-code-"));
  try {
    return await work(join(folder, "file"));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
