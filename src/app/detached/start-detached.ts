import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Places } from "../../config/places.ts";
import { InputError } from "../../core/errors.ts";
import type { Session } from "../session.ts";
import type { Order, Report } from "./messages.ts";

export type Start =
  | { state: "done"; output: unknown }
  | {
      state: "begun";
      pid?: number;
      /** For an operation that is `lasting: "run"`. */
      run?: string;
      /** The file that takes its progress, and its error if it fails. */
      log: string;
      /** Its output. Waiting for this does not keep the caller's process alive. */
      ended: Promise<unknown>;
    };

/** The build puts every program in one folder. */
export function pawlProgram(): string {
  return fileURLToPath(new URL("./pawl.js", import.meta.url));
}

export function logsFolder({ state }: Places): string {
  return join(state, "logs");
}

/**
 * Starts a registered operation in a process of its own, which outlives this one. Returns once the operation has
 * begun or is done, and throws what it threw if it was refused before that.
 */
export function startDetached(
  { folder, places }: Pick<Session, "folder" | "places">,
  order: Order,
): Promise<Start> {
  mkdirSync(logsFolder(places), { recursive: true, mode: 0o700 });
  const log = join(logsFolder(places), `${Date.now()}-${randomUUID().slice(0, 8)}.log`);
  const stderr = openSync(log, "a", 0o600);
  const child = spawn(process.execPath, [pawlProgram(), "detached"], {
    cwd: folder,
    detached: true,
    stdio: ["ignore", "ignore", stderr, "ipc"],
  });
  closeSync(stderr);
  const ended = awaitOutput(child, log);
  // Not as an argument, which other users could read. A child that cannot be told has died, which `ended` reports.
  child.send(order, () => {});

  return new Promise((resolve, reject) => {
    ended.then((output) => resolve({ state: "done", output }), reject);
    child.on("message", (report: Report) => {
      if (report.type !== "begun") return;
      child.unref();
      child.channel?.unref();
      resolve({ state: "begun", pid: child.pid, run: report.run, log, ended });
    });
  });
}

function awaitOutput(child: ChildProcess, log: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    let last: Report | undefined;
    child.on("message", (report: Report) => {
      last = report;
    });
    child.on("error", reject);
    // Only now are its locks free.
    child.on("close", (code, signal) => {
      if (statSync(log, { throwIfNoEntry: false })?.size === 0) rmSync(log, { force: true });
      if (last?.type === "done") resolve(last.output);
      else if (last?.type === "refused") reject(new InputError(last.problems, last.kind));
      else if (last?.type === "failed") reject(new Error(last.message));
      else reject(new Error(`Its process ended with ${signal ?? `exit code ${code}`} and no result.`));
    });
  });
}
