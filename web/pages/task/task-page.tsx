import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatDuration } from "../../../src/core/duration.ts";
import { describeCost } from "../../../src/core/usage.ts";
import type { TaskDetailView } from "../../../src/operations/account/show-task.ts";
import { useQuery } from "../../api/use-query.ts";
import { Badge, toneOf } from "../../parts/badge.tsx";
import { Facts, Heading } from "../../parts/layout.tsx";
import { Loaded } from "../../parts/states.tsx";
import { Steering } from "../../parts/steering.tsx";
import { Hash, Sentence } from "../../parts/text.tsx";
import { linkTo, linkToTask } from "../../shell/routes.ts";
import { GateInPlace } from "../gates/gate-review.tsx";
import { Checks } from "./checks.tsx";
import { Contract } from "./contract.tsx";
import { Diff } from "./diff.tsx";
import { Judgement, Lineage } from "./story.tsx";
import { Transcript } from "./transcript.tsx";

interface Address {
  tab: string | undefined;
  attempt: string | undefined;
}

const TABS = new Map<string, (props: { task: TaskDetailView; attempt?: string }) => VNode>([
  ["contract", Contract],
  ["transcript", Transcript],
  ["diff", Diff],
  ["checks", Checks],
  ["judgement", Judgement],
  ["lineage", Lineage],
]);

export function TaskPage({ run, id, ...address }: Address & { run: string; id: string }): VNode {
  const query = useQuery(
    "task.show",
    { run, task: id },
    { isMoving: ({ state }) => toneOf(state) === "active" },
  );
  return (
    <Loaded query={query} title="Task">
      {(task) => <Task task={task} {...address} />}
    </Loaded>
  );
}

function Task({ task, tab, attempt }: Address & { task: TaskDetailView }): VNode {
  const { id, run, state, reason, gate, commit, durationMs } = task;
  // Chosen once, so that the page does not change under the reader when the task moves on.
  const [first] = useState(() => chooseTab(task));
  const current = tab !== undefined && TABS.has(tab) ? tab : first;
  const Shown = TABS.get(current) ?? Contract;
  return (
    <>
      <Heading
        title={task.title}
        trail={[
          ["Runs", linkTo("runs")],
          [run.title, linkTo("runs", run.id)],
        ]}
        badge={
          <>
            <Badge word={state} /> {task.unverified && <Badge word="unverified" />}
          </>
        }
        actions={
          <Steering actions={task.actions} run={run.id} task={id} isQueued={task.lineage.length > 0} />
        }
      >
        {reason !== undefined && gate === undefined && <Sentence text={reason} />}
      </Heading>
      {gate !== undefined && <GateInPlace key={gate} id={gate} />}
      <Facts
        look="strip"
        facts={{
          Task: id,
          Attempts: task.attempts,
          Repairs: task.repairs.join(", "),
          Time: durationMs !== undefined && formatDuration(durationMs),
          Cost: describeCost(task),
          Worker: task.worker,
          Commit: commit && <Hash id={commit} />,
        }}
      />
      <div class="stack">
        <nav class="tabs" aria-label="Parts of the task">
          {[...TABS.keys()].map((name) => (
            <a
              key={name}
              href={linkToTask(run.id, id, name)}
              aria-current={name === current ? "page" : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
        <Shown task={task} attempt={attempt} />
      </div>
    </>
  );
}

function chooseTab({ state, tree, commit }: TaskDetailView): string {
  if (state === "running") return "transcript";
  if (state === "quarantined") return "judgement";
  return tree === undefined && commit === null ? "contract" : "diff";
}
