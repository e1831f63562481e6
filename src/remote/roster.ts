import { type Link, rosterQueueOf } from "./link.ts";
import { type Introduction, introductionSchema } from "./protocol.ts";
import { callWorker } from "./temporal/call-worker.ts";
import { NO_PATIENCE, Server } from "./temporal/server.ts";

// Temporal's TASK_QUEUE_TYPE_ACTIVITY.
const ACTIVITY_QUEUE = 2;

/** The workers that serve now. Temporal remembers a poller for minutes after its death, so each is asked. */
export async function listWorkers(server: Server, only?: string): Promise<Introduction[]> {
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
  const answers = await Promise.all(asked.map((name) => callWorker(server, name, "introduce")));
  return answers.flatMap((answer) => introductionSchema.safeParse(answer).data ?? []);
}

export async function askWhoServes(link: Link): Promise<Introduction[]> {
  const server = await Server.connect(link, NO_PATIENCE);
  return listWorkers(server).finally(() => server.close());
}

export function isServed(workers: Introduction[], label: string | undefined): boolean {
  return workers.some(({ labels }) => label === undefined || labels.includes(label));
}
