import { spawn } from "node:child_process";
import { closeSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isLocked } from "../../journal/lock.ts";
import { openLog } from "../detached/logs.ts";
import { pawlProgram } from "../detached/start-detached.ts";
import { schedulerLockFile } from "../scheduler/scheduler-state.ts";
import type { Session } from "../session.ts";
import { findServer, type ServerAddress } from "./server-address.ts";

const POLL_MS = 25;

/** Finds the repository's server, or starts one that outlives this process. */
export async function ensureServer(
  { place, places }: Session,
  port?: number,
): Promise<ServerAddress & { isNew: boolean }> {
  const running = findServer(places);
  if (running !== undefined) return { ...running, isNew: false };

  const { file, descriptor } = openLog(places);
  const flags = port === undefined ? [] : ["--port", String(port)];
  const child = spawn(process.execPath, [pawlProgram(), "serve", ...flags], {
    cwd: place.root,
    detached: true,
    stdio: ["ignore", descriptor, descriptor],
  });
  closeSync(descriptor);
  child.unref();

  for (;;) {
    await sleep(POLL_MS);
    const hasEnded = child.exitCode !== null || child.signalCode !== null;
    // Ours may have given way to one that another `pawl ui` is starting.
    const hasFailed = hasEnded && !isLocked(schedulerLockFile(places));
    const found = findServer(places);
    if (found !== undefined) return { ...found, isNew: found.pid === child.pid };
    if (hasFailed) throw new Error(`The server did not start.\n${readFileSync(file, "utf8").trim()}`);
  }
}
