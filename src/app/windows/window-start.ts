import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Places } from "../../config/places.ts";
import { readRecord, writeRecord } from "../../process/files.ts";
import { windowFolder } from "../../windows/window-files.ts";
import type { RunOptions } from "../options.ts";

/** How a window was opened, for whichever process drives it later. */
export interface WindowStart {
  /** Where the command was started. */
  folder: string;
  options: Omit<RunOptions, "plan">;
  /** The config's sinks at the time, so that deleting them does not turn the log into proof of a report. */
  sinks: string[];
  /** The window's period ends when its plan does. */
  endsWithPlan?: boolean;
}

/** In a file, and not in the journal: a command may hold a secret, which the journal would mask. */
export function saveStart(places: Places, window: string, start: WindowStart): void {
  mkdirSync(windowFolder(places, window), { recursive: true });
  writeRecord(startFile(places, window), start);
}

export function readStart(places: Places, window: string, root: string): WindowStart {
  return (
    readRecord<WindowStart>(startFile(places, window)) ?? {
      folder: root,
      options: { checks: true },
      sinks: [],
    }
  );
}

function startFile(places: Places, window: string): string {
  return join(windowFolder(places, window), "start.json");
}
