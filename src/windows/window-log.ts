import { appendFileSync, mkdirSync, statSync } from "node:fs";
import type { Places } from "../config/places.ts";
import { messageOf } from "../core/errors.ts";
import { indent } from "../core/text.ts";
import type { Destination } from "../outbox/notice.ts";
import type { Sink } from "../outbox/sink.ts";
import { readTextIfPresent } from "../process/files.ts";
import { windowFolder, windowLogFile } from "./window-files.ts";

export const LOG_CHANNEL = "window-log";

export function logOf(window: string): Destination {
  return { channel: LOG_CHANNEL, target: window };
}

/** The sink that every window has: a file of its own. It is where reports go when no other is configured. */
export function createLogSink(places: Places): Sink {
  const readIds = createIdReader();
  return {
    findObstacle: () => undefined,
    paceOf: () => undefined,
    async send({ id, to: { target = "" }, text }) {
      try {
        mkdirSync(windowFolder(places, target), { recursive: true });
        appendFileSync(
          windowLogFile(places, target),
          `${new Date().toISOString()} ${id}\n${indent(text)}\n\n`,
        );
        return { is: "sent" };
      } catch (error) {
        return { is: "deferred", reason: messageOf(error), mayHaveArrived: false };
      }
    },
    // With no text: a file that Pawl wrote itself does not earn the class of a message fetched from a channel.
    async readBack({ id = "", to: { target = "" } }) {
      return { is: readIds(windowLogFile(places, target)).has(id) ? "found" : "gone" };
    },
  };
}

/** Gives the ids in a log. Each report is asked after in turn, so it reads the file again only once that has changed. */
function createIdReader(): (file: string) => Set<string> {
  let last = { version: "", ids: new Set<string>() };
  return (file) => {
    const stats = statSync(file, { throwIfNoEntry: false });
    const version = [file, stats?.size, stats?.ctimeMs].join();
    if (version !== last.version)
      last = { version, ids: new Set(readTextIfPresent(file)?.match(/(?<=Z )\w+$/gm)) };
    return last.ids;
  };
}
