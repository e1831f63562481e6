import type { VNode } from "preact";
import { formatDuration } from "../../../src/core/duration.ts";
import { type Extent, layOutTimeline } from "../../../src/core/timeline.ts";
import type { RunDetailView } from "../../../src/operations/account/show-run.ts";
import { MARKS, toneOf } from "../../parts/badge.tsx";
import { Empty } from "../../parts/states.tsx";
import { formatTime } from "../../parts/text.tsx";
import { linkToTask } from "../../shell/routes.ts";
import { type Bar, mergeBars } from "./merge-bars.ts";

// With more than this, the keyboard reaches attempts through their tasks.
const MOST_TAB_STOPS = 40;
const LEGEND = ["accepted", "failed", "waiting", "running"];

export function extentOf({ left, width }: Extent): Record<string, string> {
  return { left: `${left * 100}%`, width: `${width * 100}%` };
}

export function Timeline({ run }: { run: RunDetailView }): VNode {
  const { attempts, pauses, slots, from, to } = layOutTimeline(run.attempts, run.asOf);
  const titles = new Map(run.tasks.map(({ id, title }) => [id, title]));
  if (attempts.length === 0) return <Empty title="No agent has started yet" />;

  function showBar(bar: Bar): VNode {
    const { task, id, action, result, failure, startedAt, endedAt = to, more } = bar;
    const isRepair = action !== "start";
    const own = isRepair ? action : (titles.get(task) ?? "");
    const words = more > 0 ? `and ${more} more` : own;
    const label = `Task ${task} ${words}, ${formatDuration(endedAt - startedAt)}: ${failure?.kind ?? result}`;
    return (
      <a
        key={`${task} ${id}`}
        class={`bar ${toneOf(result)}${isRepair ? " repair" : ""}`}
        style={extentOf(bar)}
        href={linkToTask(run.id, task, "transcript", id)}
        title={label}
        tabIndex={attempts.length > MOST_TAB_STOPS ? -1 : undefined}
      >
        {bar.width > 0.02 && <span aria-hidden="true">{`${MARKS[toneOf(result)]} ${task} ${words}`}</span>}
      </a>
    );
  }
  return (
    <div class="card padded timeline">
      {Array.from({ length: slots }, (_, index) => (
        <div key={index} class="lane">
          <span class="lane-name">Slot {index + 1}</span>
          <div class="track">
            {pauses.map((pause) => (
              <span
                key={pause.left}
                class="pause"
                style={extentOf(pause)}
                title={`No agent worked for ${formatDuration(pause.durationMs)}`}
              />
            ))}
            {mergeBars(attempts.filter(({ slot }) => slot === index + 1)).map(showBar)}
          </div>
        </div>
      ))}
      <div class="lane">
        <span />
        <div class="axis">
          <span>{formatTime(from)}</span>
          <span>{formatDuration(to - from)} later</span>
        </div>
      </div>
      <ul class="legend">
        {LEGEND.map((result) => (
          <li key={result}>
            <span class={`cell ${toneOf(result)}`} aria-hidden="true">
              {MARKS[toneOf(result)]}
            </span>
            {result}
          </li>
        ))}
        <li>
          <span class="cell idle repair" /> repair
        </li>
        {pauses.length > 0 && (
          <li>
            <span class="cell pause" /> pause, shortened
          </li>
        )}
      </ul>
    </div>
  );
}
