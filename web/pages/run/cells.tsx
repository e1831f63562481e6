import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { MARKS, toneOf } from "../../parts/badge.tsx";
import { linkToTask } from "../../shell/routes.ts";
import type { GraphProps } from "./lay-out-graph.ts";

/** For the pointer. The table of tasks is the way in for the keyboard and for screen readers. */
export function Cells({ run, stages, tasks }: GraphProps): VNode {
  const [lit, setLit] = useState<string[]>([]);
  const needed = new Set(lit);

  function showCell({ id, needs }: GraphProps["stages"][number][number]): VNode {
    const { title = "", state = "pending" } = tasks.get(id) ?? {};
    const tone = toneOf(state);
    return (
      <a
        key={id}
        class={`cell ${tone}${needed.has(id) ? " lit" : ""}`}
        href={linkToTask(run, id)}
        title={`${id} ${title}: ${state}`}
        tabIndex={-1}
        onPointerEnter={() => setLit(needs)}
      >
        {/* A filled cell is done. A thousand ticks would be slow to draw, and would hide the few marks that matter. */}
        {tone !== "good" && MARKS[tone]}
      </a>
    );
  }
  return (
    <div class="card padded stack">
      <div class="cells" aria-hidden="true" onPointerLeave={() => setLit([])}>
        {stages.map((stage) => (
          <div key={stage[0]?.id} class="stage">
            {stage.map(showCell)}
          </div>
        ))}
      </div>
      <p class="meta">
        One cell a task, by stage; a filled one is done. Point at one to see those that it needs.
      </p>
    </div>
  );
}
