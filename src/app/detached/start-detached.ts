import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, rmSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { InputError } from "../../core/errors.ts";
import type { Session } from "../session.ts";
import { openLog } from "./logs.ts";
import type { Order, Report } from "./messages.ts";

type Start =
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

/**
 * Starts a registered operation in a process of its own, which outlives this one. Returns once the operation has
 * begun or is done, and throws what it threw if it was refused before that. Given an `interrupt`, the child is
 * asked to stop when it aborts, and keeps this process alive until it ends.
 */
export function startDetached(
  { folder, places }: Pick<Session, "folder" | "places">,
  order: Order,
  interrupt?: AbortSignal,
): Promise<Start> {
  const { file: log, descriptor: stderr } = openLog(places);
  const child = spawn(process.execPath, [pawlProgram(), "detached"], {
    cwd: folder,
    detached: true,
    stdio: ["ignore", "ignore", stderr, "ipc"],
  });
  closeSync(stderr);
  const askToStop = (): boolean => child.kill("SIGTERM");
  interrupt?.addEventListener("abort", askToStop);
  child.on("close", () => interrupt?.removeEventListener("abort", askToStop));
  const ended = awaitOutput(child, log);
  // Not as an argument, which other users could read. A child that cannot be told has died, which `ended` reports.
  child.send(order, () => {});

  return new Promise((resolve, reject) => {
    ended.then((output) => resolve({ state: "done", output }), reject);
    child.on("message", (report: Report) => {
      if (report.type !== "begun") return;
      if (interrupt === undefined) {
        child.unref();
        child.channel?.unref();
      }
      resolve({ state: "begun", pid: child.pid, run: report.run, log, ended });
    });
  });
}

/** The same, for work that holds a lock. Nobody waits for its end, since its death is seen by that lock. */
export async function launchDetached(session: Session, order: Order): Promise<void> {
  const start = await startDetached(session, order);
  if (start.state === "begun") start.ended.catch(() => {});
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
