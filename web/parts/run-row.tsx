import type { VNode } from "preact";
import { formatDuration } from "../../src/core/duration.ts";
import { describeCost } from "../../src/core/usage.ts";
import type { RunDigestView } from "../../src/operations/views/run-digest-view.ts";
import { linkTo, linkToTask } from "../shell/routes.ts";
import { Badge, Mark, type Tone, toneOf } from "./badge.tsx";
import { Row } from "./layout.tsx";
import { Sentence, When } from "./text.tsx";

const METER_ORDER: Tone[] = ["good", "active", "attention", "bad", "void", "idle"];
const MOST_AT_WORK = 6;

/** Shares by state. The words beside it tell the same. */
export function Meter({ counts }: { counts: Record<string, number> }): VNode {
  const rank = (state: string): number => METER_ORDER.indexOf(toneOf(state));
  const shares = Object.entries(counts)
    .filter(([, amount]) => amount > 0)
    .sort(([one], [other]) => rank(one) - rank(other));
  return (
    <div class="meter" aria-hidden="true">
      {shares.map(([state, amount]) => (
        <span key={state} class={toneOf(state)} style={{ flexGrow: amount }} title={`${amount} ${state}`} />
      ))}
    </div>
  );
}

export function RunRow({ run }: { run: RunDigestView }): VNode {
  const isRunning = run.outcome === "running";
  return (
    <Row title={run.title} href={linkTo("runs", run.id)} badge={<Badge word={run.outcome} />}>
      <p class="muted clamp">
        <Sentence text={run.summary} />
      </p>
      {isRunning && <Meter counts={run.counts} />}
      {isRunning && (
        <ul class="at-work">
          {run.tasks.slice(0, MOST_AT_WORK).map(({ id, title, state, lastAction, durationMs = 0 }) => (
            <li key={id}>
              <Mark word={state} />
              <a href={linkToTask(run.id, id)}>{title}</a>
              <span class="last-action">{lastAction ?? state}</span>
              <span class="muted">{formatDuration(durationMs)}</span>
            </li>
          ))}
        </ul>
      )}
      <p class="meta">
        <span>
          {run.endedAt ? "ended" : "started"} <When at={run.endedAt ?? run.startedAt} />
        </span>
        {describeCost(run) && <span>cost {describeCost(run)}</span>}
      </p>
    </Row>
  );
}
