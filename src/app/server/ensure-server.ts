import { spawn } from "node:child_process";
import { closeSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { openLog } from "../detached/logs.ts";
import { pawlProgram } from "../detached/start-detached.ts";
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
    const found = findServer(places);
    if (found !== undefined) return { ...found, isNew: found.pid === child.pid };
    if (hasEnded) throw new Error(`The server did not start.\n${readFileSync(file, "utf8").trim()}`);
  }
}
