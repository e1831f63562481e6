import type { ComponentChildren, VNode } from "preact";
import type { QueueTaskView } from "../../../src/operations/views/queue-task-view.ts";
import { Mark, spell } from "../../parts/badge.tsx";
import { Row } from "../../parts/layout.tsx";
import { Sentence, When } from "../../parts/text.tsx";
import { linkToTask } from "../../shell/routes.ts";

export function QueueTaskRow({ task, side }: { task: QueueTaskView; side?: ComponentChildren }): VNode {
  const { id, title, run, state, judgement, parking, revision, supersededBy, priority } = task;
  // One that is queued again still carries the judgement of its last tick.
  const isAtRest = state !== "queued" && state !== "active" && state !== "parked";
  const word = isAtRest ? (judgement?.outcome ?? state) : state;
  const note = parking?.reason ?? (isAtRest ? judgement?.summary : undefined);
  return (
    <Row lead={<Mark word={word} />} title={title} href={run && linkToTask(run, id)} side={side}>
      {note && (
        <p class="muted clamp">
          <Sentence text={note} />
        </p>
      )}
      {Object.entries(revision?.strategy ?? {}).map(([part, text]) => (
        <p key={part} class="muted clamp">
          New {part}: {text}
        </p>
      ))}
      <p class="meta">
        <span>{id}</span>
        <span>{spell(word)}</span>
        {priority !== 0 && <span>priority {priority}</span>}
        {revision && <span>revises {revision.source}</span>}
        {supersededBy && <span>replaced by {supersededBy}</span>}
        <span>
          added <When at={task.addedAt} />
        </span>
      </p>
    </Row>
  );
}
