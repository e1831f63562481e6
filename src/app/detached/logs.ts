import { randomUUID } from "node:crypto";
import { mkdirSync, openSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Places } from "../../config/places.ts";
import { DAY } from "../../core/duration.ts";
import { listFolder } from "../../process/files.ts";

const KEPT_FOR_MS = 7 * DAY;
const MOST_LOGS = 500;

/** A new file for what a process with no terminal prints. It makes room by deleting old ones. */
export function openLog({ state }: Places, now = Date.now()): { file: string; descriptor: number } {
  const folder = join(state, "logs");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const logs = listFolder(folder)
    .map((name) => join(folder, name))
    .map((file) => ({ file, writtenAt: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((left, right) => right.writtenAt - left.writtenAt);
  for (const [rank, { file, writtenAt }] of logs.entries())
    if (rank + 1 >= MOST_LOGS || now - writtenAt > KEPT_FOR_MS) rmSync(file, { force: true });

  const file = join(folder, `${now}-${randomUUID().slice(0, 8)}.log`);
  return { file, descriptor: openSync(file, "a", 0o600) };
}
