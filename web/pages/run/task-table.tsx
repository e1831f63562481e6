import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatDuration } from "../../../src/core/duration.ts";
import { describeCost } from "../../../src/core/usage.ts";
import type { TaskView } from "../../../src/operations/views/run-view.ts";
import { Badge, type Tone, toneOf } from "../../parts/badge.tsx";
import { Section } from "../../parts/layout.tsx";
import { Empty } from "../../parts/states.tsx";
import { Hash, Sentence } from "../../parts/text.tsx";
import { linkToTask } from "../../shell/routes.ts";

const PAGE = 50;
const MORE = 200;
const PRESSING_FIRST: Tone[] = ["attention", "bad", "active"];

/** In a table of several pages, what needs a person or is at work comes before the plan's order. */
function orderTasks(tasks: TaskView[]): TaskView[] {
  if (tasks.length <= PAGE) return tasks;
  const pressing = PRESSING_FIRST.flatMap((tone) => tasks.filter(({ state }) => toneOf(state) === tone));
  return [...new Set([...pressing, ...tasks])];
}

export function TaskTable({ run, tasks }: { run: string; tasks: TaskView[] }): VNode {
  const [words, setWords] = useState("");
  const [state, setState] = useState("");
  const [limit, setLimit] = useState(PAGE);
  const states = new Set([...tasks.map((task) => task.state), state].filter(Boolean));
  const found = orderTasks(tasks).filter(
    (task) =>
      (state === "" || task.state === state) &&
      `${task.id} ${task.title}`.toLowerCase().includes(words.trim().toLowerCase()),
  );
  const filters = (
    <>
      <input
        type="search"
        aria-label="Find a task"
        placeholder="Find a task"
        onInput={(event) => setWords(event.currentTarget.value)}
      />
      <select aria-label="State" onChange={(event) => setState(event.currentTarget.value)}>
        <option value="">Any state</option>
        {[...states].sort().map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
    </>
  );
  return (
    <Section title="Tasks" count={found.length} aside={filters}>
      {found.length === 0 ? (
        <Empty title="No task matches" />
      ) : (
        <table class="card">
          <thead>
            <tr>
              <th>Task</th>
              <th>State</th>
              <th class="number wide">Attempts</th>
              <th class="number wide">Time</th>
              <th class="number wide">Cost</th>
              <th class="wide">Commit</th>
            </tr>
          </thead>
          <tbody>{found.slice(0, limit).map((task) => showTask(run, task))}</tbody>
        </table>
      )}
      {found.length > limit && (
        <button type="button" onClick={() => setLimit(limit + MORE)}>
          Show more ({found.length - limit} left)
        </button>
      )}
    </Section>
  );
}

function showTask(run: string, task: TaskView): VNode {
  const { id, title, state, attempts, durationMs, commit, unverified, lastAction, reason } = task;
  return (
    <tr key={id}>
      <td class="grows">
        <span class="task-id">{id}</span> <a href={linkToTask(run, id)}>{title}</a>
        {lastAction && <div class="last-action">{lastAction}</div>}
        {reason && (
          <p class="meta clamp">
            <Sentence text={reason} />
          </p>
        )}
      </td>
      <td>
        <Badge word={state} /> {unverified && <Badge word="unverified" />}
      </td>
      <td class="number wide">{attempts || ""}</td>
      <td class="number wide">{durationMs !== undefined && formatDuration(durationMs)}</td>
      <td class="number wide">{describeCost(task)}</td>
      <td class="wide">{commit && <Hash id={commit} />}</td>
    </tr>
  );
}
