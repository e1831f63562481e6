import { resolve } from "node:path";
import { type Config, type QueueConfig, queueSchema } from "../../config/config-schema.ts";
import { loadConfig } from "../../config/load-config.ts";
import { CONFIG_FILE } from "../../config/places.ts";
import { queueNameSchema } from "../../config/queue-schema.ts";
import { CONFIG_INPUT, readInputFile } from "../../config/read-input-file.ts";
import { InputError } from "../../core/errors.ts";
import { listQueues } from "../../queues/store/queue-queries.ts";
import { layOver } from "../options.ts";
import type { Session } from "../session.ts";

const DEFAULT_QUEUE = "default";

/** The flags `--queue` and `--config`. */
export interface QueueChoice {
  queue?: string;
  config?: string;
}

export interface Queue {
  name: string;
  /** The repository's settings, under the queue's own, under those of `--config FILE`. */
  config: Config & QueueConfig;
  /** The whole path of that file. */
  file?: string;
}

export async function openQueue(session: Session, choice: QueueChoice): Promise<Queue> {
  const config = await loadConfig(session.place.root);
  const { queue: named, ...fromFile } = await readQueueFile(session, choice.config);
  if (named !== undefined && choice.queue !== undefined && named !== choice.queue) {
    throw new InputError({
      file: choice.config,
      message: `This file is for the queue ${named}, and --queue says ${choice.queue}.`,
      fix: "Drop one of them.",
    });
  }
  const name = choice.queue ?? named ?? config.defaultQueue ?? DEFAULT_QUEUE;
  const own = new Map(Object.entries(config.queues ?? {})).get(name);
  const merged = layOver(layOver<Queue["config"]>(config, own ?? {}), fromFile);
  // A queue's sinks are beside the repository's, and not in their place.
  const sinks = merged.sinks && { ...config.sinks, ...own?.sinks, ...fromFile.sinks };
  const temporal = merged.temporal && { ...config.temporal, ...own?.temporal, ...fromFile.temporal };
  return {
    name,
    config: { ...merged, sinks, temporal },
    file: choice.config && resolve(session.folder, choice.config),
  };
}

/** Those in the config, and those that have held a task. */
export async function listKnownQueues({ place, journal }: Session): Promise<string[]> {
  const { queues = {}, defaultQueue = [] } = await loadConfig(place.root);
  return [...new Set([Object.keys(queues), defaultQueue, listQueues(journal)].flat())].sort();
}

async function readQueueFile(
  session: Session,
  file: string | undefined,
): Promise<QueueConfig & { queue?: string }> {
  if (file === undefined) return {};
  const text = readInputFile(resolve(session.folder, file), file, CONFIG_INPUT);
  if (text === undefined) {
    const fix = `Check the path, or set the queue under \`queues\` in ${CONFIG_FILE}.`;
    throw new InputError({ file, message: "There is no such file.", fix });
  }
  const { parseSettings } = await import("../../config/parse-config.ts");
  return parseSettings(text, file, queueSchema.extend({ queue: queueNameSchema.optional() }));
}
