import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { RunDetailView } from "../../../src/operations/account/show-run.ts";
import { useQuery } from "../../api/use-query.ts";
import { toneOf } from "../../parts/badge.tsx";
import { Icon } from "../../parts/icon.tsx";
import { Scroller } from "../../parts/layout.tsx";
import { Empty, Loaded } from "../../parts/states.tsx";
import { linkToTask } from "../../shell/routes.ts";
import { Cells } from "./cells.tsx";
import { type GraphProps, layOutGraph, NODE } from "./lay-out-graph.ts";

// Past these, boxes and lines no longer fit a screen, and each task becomes one cell.
const MOST_NODES = 60;
const MOST_ROWS = 10;

export function Graph({ run }: { run: RunDetailView }): VNode {
  const query = useQuery("run.graph", { run: run.id }, { version: `${run.attempt} ${run.tasks.length}` });
  const tasks = new Map(run.tasks.map((task) => [task.id, task]));
  return (
    <Loaded query={query}>
      {({ stages }) => {
        if (stages.length === 0) return <Empty title="This run has no task" />;
        const isLarge = tasks.size > MOST_NODES || stages.some(({ length }) => length > MOST_ROWS);
        const Shown = isLarge ? Cells : Boxes;
        return <Shown run={run.id} stages={stages} tasks={tasks} />;
      }}
    </Loaded>
  );
}

function Boxes({ run, stages, tasks }: GraphProps): VNode {
  const { width, height, places, edges } = useMemo(() => layOutGraph(stages), [stages]);
  const [focus, setFocus] = useState<string>();
  return (
    <div class="card">
      <Scroller label="Task graph">
        <div class="graph" style={{ width: `${width}px`, height: `${height}px` }}>
          <svg width={width} height={height} aria-hidden="true">
            {edges.map(({ from, to, path }) => (
              <path key={path} d={path} class={from === focus || to === focus ? "lit" : undefined} />
            ))}
          </svg>
          {[...places].map(([id, { x, y }]) => {
            const { title = "", state = "pending", repairs = [] } = tasks.get(id) ?? {};
            const box = {
              left: `${x}px`,
              top: `${y}px`,
              width: `${NODE.width}px`,
              height: `${NODE.height}px`,
            };
            return (
              <a
                key={id}
                class={`node ${toneOf(state)}`}
                style={box}
                href={linkToTask(run, id)}
                title={title}
                onPointerEnter={() => setFocus(id)}
                onPointerLeave={() => setFocus(undefined)}
                onFocus={() => setFocus(id)}
              >
                <span class="node-title">
                  <span class="task-id">{id}</span> {title}
                </span>
                <span class="node-state">
                  <Icon name={toneOf(state)} /> {state}
                  {repairs.length > 0 && <span class="muted">· {repairs.at(-1)}</span>}
                </span>
              </a>
            );
          })}
        </div>
      </Scroller>
    </div>
  );
}
