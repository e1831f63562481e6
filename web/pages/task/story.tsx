import type { VNode } from "preact";
import { formatDuration } from "../../../src/core/duration.ts";
import { formatUsd } from "../../../src/core/usage.ts";
import type { TaskDetailView } from "../../../src/operations/account/show-task.ts";
import { Badge, Mark } from "../../parts/badge.tsx";
import { Row, Section } from "../../parts/layout.tsx";
import { Empty, Notice } from "../../parts/states.tsx";
import { formatTime, Sentence, When } from "../../parts/text.tsx";
import { linkToTask } from "../../shell/routes.ts";
import { QueueTaskRow } from "../queues/queue-task-row.tsx";

/** Every step in order, with the rulings marked. */
export function Judgement({ task }: { task: TaskDetailView }): VNode {
  const final = task.lineage.find(({ id }) => id === task.id)?.judgement;
  return (
    <>
      {final && (
        <p class="inline">
          <Badge word={final.outcome} />
          <span>
            <Sentence text={final.summary} />
          </span>
        </p>
      )}
      {task.ref !== undefined && (
        <Notice tone="idle">
          Its latest work is kept on <code>{task.ref}</code>.
        </Notice>
      )}
      <ol class="card padded steps">
        {task.history.map(({ seq, at, line, detail, ruling }) => (
          <li key={seq} class={ruling ? undefined : "muted"}>
            <time class="muted wide">{formatTime(at)}</time>
            {ruling ? <Mark word={ruling} /> : <span class="dot" />}
            <div>
              <Sentence text={line} />
              {detail && <pre>{detail}</pre>}
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}

/** How the work came about: its attempts and, in a queue, the tasks that it revises or replaces. */
export function Lineage({ task }: { task: TaskDetailView }): VNode {
  const { invocations, lineage } = task;
  return (
    <>
      {lineage.length > 1 && (
        <Section title="Revisions and replacements" count={lineage.length}>
          <ul class="rows">
            {lineage.map((each) => (
              <QueueTaskRow key={each.id} task={each} />
            ))}
          </ul>
        </Section>
      )}
      <Section title="Attempts" count={invocations.length}>
        {invocations.length === 0 && <Empty title="No attempt yet" />}
        <ul class="rows">
          {invocations.map(({ id, action, agent, result, failure, startedAt, endedAt, costUsd }) => (
            <Row
              key={id}
              title={`Attempt ${id}: ${action}`}
              href={linkToTask(task.run.id, task.id, "transcript", id)}
              badge={<Badge word={result} />}
            >
              {failure && (
                <p class="muted">
                  {failure.kind}: <Sentence text={failure.message} />
                </p>
              )}
              <p class="meta">
                <span>{agent}</span>
                <When at={startedAt} />
                {endedAt !== undefined && <span>{formatDuration(endedAt - startedAt)}</span>}
                {costUsd !== undefined && <span>{formatUsd(costUsd)}</span>}
              </p>
            </Row>
          ))}
        </ul>
      </Section>
    </>
  );
}
