import { SECOND } from "../core/duration.ts";
import { type Link, rosterQueueOf } from "./link.ts";
import { type Introduction, introductionSchema } from "./protocol.ts";
import { callWorker } from "./temporal/call-worker.ts";
import { NO_PATIENCE, Server } from "./temporal/server.ts";

// Temporal's TASK_QUEUE_TYPE_ACTIVITY.
const ACTIVITY_QUEUE = 2;
const INSISTING_MS = 15 * SECOND;

interface Inquiry {
  only?: string;
  /** For a decision: if all are silent they get longer, as a busy server can make a live worker miss its turn. */
  insists?: boolean;
}

/** The workers that serve now. Temporal remembers a poller for minutes after its death, so each is asked. */
export async function listWorkers(server: Server, { only, insists }: Inquiry = {}): Promise<Introduction[]> {
  const { link } = server;
  const { pollers } = await server.ask(({ workflowService }) =>
    workflowService.describeTaskQueue({
      namespace: link.namespace,
      taskQueue: { name: rosterQueueOf(link) },
      taskQueueType: ACTIVITY_QUEUE,
    }),
  );
  const names = [...new Set(pollers.flatMap(({ identity }) => identity ?? []))].sort();
  const asked = names.filter((name) => only === undefined || name === only);
  const workers = await introduce(server, asked);
  return workers.length === 0 && insists ? introduce(server, asked, INSISTING_MS) : workers;
}

async function introduce(server: Server, names: string[], pickUpMs?: number): Promise<Introduction[]> {
  const answers = await Promise.all(names.map((name) => callWorker(server, name, "introduce", [], pickUpMs)));
  return answers.flatMap((answer) => introductionSchema.safeParse(answer).data ?? []);
}

export async function askWhoServes(link: Link, inquiry?: Inquiry): Promise<Introduction[]> {
  const server = await Server.connect(link, NO_PATIENCE);
  return listWorkers(server, inquiry).finally(() => server.close());
}

export function isServed(workers: Introduction[], label: string | undefined): boolean {
  return workers.some(({ labels }) => label === undefined || labels.includes(label));
}
