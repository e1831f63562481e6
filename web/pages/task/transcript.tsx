import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { TaskDetailView } from "../../../src/operations/account/show-task.ts";
import { Pager } from "../../parts/pager/pager.tsx";
import { Empty } from "../../parts/states.tsx";
import { linkToTask } from "../../shell/routes.ts";

const FORMS = ["readable", "raw", "prompt"];

export function Transcript({ task, attempt: wanted }: { task: TaskDetailView; attempt?: string }): VNode {
  const [form, setForm] = useState("readable");
  const attempt = wanted ?? task.invocations.at(-1)?.id;
  if (attempt === undefined) return <Empty title="No agent has started on this task" />;

  function choose(id: string): void {
    location.hash = linkToTask(task.run.id, task.id, "transcript", id);
  }
  return (
    <>
      <div class="toolbar">
        <select aria-label="Attempt" value={attempt} onChange={(event) => choose(event.currentTarget.value)}>
          {task.invocations.map(({ id, action, result }) => (
            <option key={id} value={id}>{`Attempt ${id}: ${action}, ${result}`}</option>
          ))}
        </select>
        <div class="segments">
          {FORMS.map((each) => (
            <button key={each} type="button" aria-pressed={each === form} onClick={() => setForm(each)}>
              {each}
            </button>
          ))}
        </div>
      </div>
      <div class="card tall">
        <Pager
          key={`${attempt} ${form}`}
          label="Transcript"
          operation="task.transcript"
          input={{ run: task.run.id, task: task.id, attempt, form }}
          opensAtStart={form === "prompt"}
        />
      </div>
    </>
  );
}
