import type { VNode } from "preact";
import type { Output } from "../../api/operations.ts";
import { useQuery } from "../../api/use-query.ts";
import { Badge } from "../../parts/badge.tsx";
import { Heading, Section } from "../../parts/layout.tsx";
import { Empty, Loaded } from "../../parts/states.tsx";
import { Steering } from "../../parts/steering.tsx";
import { linkTo } from "../../shell/routes.ts";
import { QueueTaskRow } from "./queue-task-row.tsx";

type Queue = Output<"queue.list">["queues"][number];

const MOST_OF_ONE_QUEUE = 200;

export function QueuesPage({ name }: { name: string | undefined }): VNode {
  const query = useQuery("queue.list", { limit: name && MOST_OF_ONE_QUEUE });
  return (
    <>
      <Heading title={name ?? "Queues"} trail={name ? [["Queues", linkTo("queues")]] : []}>
        Tasks that arrive one by one, and are taken in turn.
      </Heading>
      <Loaded query={query}>
        {({ queues }) => {
          const shown = queues.filter(({ queue, tasks }) => (name ?? queue) === queue && tasks.length > 0);
          if (shown.length > 0) return shown.map(showQueue);
          return (
            <Empty title="No task is queued">
              Add one with <code>pawl queue add --message "…"</code>.
            </Empty>
          );
        }}
      </Loaded>
    </>
  );
}

function showQueue({ queue, worker, counts, tasks }: Queue): VNode {
  const present = Object.entries(counts).filter(([, amount]) => amount > 0);
  const total = present.reduce((sum, [, amount]) => sum + amount, 0);
  const aside = (
    <>
      {present.map(([state, amount]) => `${amount} ${state}`).join(", ")}
      {total > tasks.length && <a href={linkTo("queues", queue)}>Show more</a>}
      <Badge word={worker} />
    </>
  );
  return (
    <Section key={queue} title={queue} aside={aside}>
      <ul class="rows">
        {tasks.map((task) => (
          <QueueTaskRow
            key={task.id}
            task={task}
            side={
              <>
                {task.state === "waiting" && task.judgement?.gate && (
                  <a class="button primary" href={linkTo("gates", task.judgement.gate)}>
                    Answer
                  </a>
                )}
                <Steering actions={task.actions} task={task.id} isQueued />
              </>
            }
          />
        ))}
      </ul>
    </Section>
  );
}
