import { InputError, type Problem } from "../../core/errors.ts";
import type { Sinks } from "../../outbox/router.ts";
import { queueOf } from "../../projects/project-names.ts";
import { listRememberedFiles, readQueueTask } from "../../queues/store/queue-queries.ts";
import { openQueue, type QueueChoice } from "../queues/open-queue.ts";
import type { Session } from "../session.ts";

type Found = { sinks: Sinks } | Problem;

/**
 * Finds a scope's sinks in its queue and in the file that its task remembers, reading each once.
 * `givenFile`, from `--config`, stands in where a task has no file or has lost it.
 */
export function createSinkFinder(session: Session, givenFile?: string): (scope: string) => Promise<Found> {
  const known = new Map<string, Promise<Found>>();

  function readOnce(choice: QueueChoice): Promise<Found> {
    const key = JSON.stringify([choice.queue, choice.config]);
    const found = known.get(key) ?? readSinks(session, choice);
    known.set(key, found);
    return found;
  }

  return async (scope) => {
    const [kind, name = "", id = ""] = scope.split(":");
    if (kind === "project") return readOnce({ queue: queueOf(name) });
    if (kind !== "queue") return { sinks: {} };

    const remembered = readQueueTask(session.journal, id)?.flags?.config;
    const found = await readOnce({
      queue: name,
      config: typeof remembered === "string" ? remembered : givenFile,
    });
    return "fix" in found && givenFile !== undefined ? readOnce({ queue: name, config: givenFile }) : found;
  };
}

/** The sinks in the files that a queue's unfinished tasks remember, which their ticks will run under. */
export async function readRememberedSinks(session: Session, queue: string): Promise<Sinks> {
  const files = listRememberedFiles(session.journal, queue);
  const found = await Promise.all(files.map((config) => readSinks(session, { queue, config })));
  return Object.fromEntries(found.flatMap((each) => ("sinks" in each ? Object.entries(each.sinks) : [])));
}

async function readSinks(session: Session, choice: QueueChoice): Promise<Found> {
  try {
    return { sinks: (await openQueue(session, choice)).config.sinks ?? {} };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      message: `Its queue's settings cannot be read: ${error.message}`,
      fix: "Mend the file, or pass --config to `pawl queue terminal-notify` or `human-input-notify`.",
    };
  }
}
