import type { VNode } from "preact";
import { formatDuration } from "../../../src/core/duration.ts";
import type { LoopHistoryView, LoopTickView } from "../../../src/operations/views/loop-view.ts";
import { Mark, spell, toneOf } from "../../parts/badge.tsx";
import { Row } from "../../parts/layout.tsx";
import { Empty } from "../../parts/states.tsx";
import { formatTime, Hash, OutsideLink, Sentence, When } from "../../parts/text.tsx";
import { linkTo } from "../../shell/routes.ts";

/** Takes them newest first, and shows them as time runs. */
export function Strip({ outcomes }: { outcomes: string[] }): VNode | null {
  if (outcomes.length === 0) return null;
  return (
    <ol class="outcomes" aria-label="Recent outcomes, oldest first">
      {outcomes.toReversed().map((outcome, index) => (
        <li key={index} class={toneOf(outcome)}>
          <Mark word={outcome} />
        </li>
      ))}
    </ol>
  );
}

export function Ticks({ history: { ticks, misses } }: { history: LoopHistoryView }): VNode {
  if (ticks.length + misses.length === 0) return <Empty title="It has had no tick" />;
  const rows = [
    ...ticks.map((tick) => ({ at: tick.startedAt, row: showTick(tick) })),
    ...misses.map(({ first, last, count, reason }) => ({
      at: last,
      row: (
        <Row key={`miss ${first}`} lead={<Mark word="missed" />} title={`Slots missed: ${count}`}>
          <p class="muted">{reason}</p>
          <p class="meta">from {formatTime(first)}</p>
        </Row>
      ),
    })),
  ];
  return <ul class="rows">{rows.sort((one, other) => other.at - one.at).map(({ row }) => row)}</ul>;
}

function showTick(tick: LoopTickView): VNode {
  const { outcome, summary, startedAt, endedAt, refs, degradations, evidence, slot } = tick;
  return (
    <Row key={tick.tick} lead={<Mark word={outcome} />} title={spell(outcome)}>
      {[summary, ...degradations].map((line) => (
        <p key={line} class="muted">
          <Sentence text={line} />
        </p>
      ))}
      {evidence.map(({ command, verdict, tree }) => (
        <p key={command} class="muted">
          <code>{command}</code> {verdict} on tree <Hash id={tree} />
        </p>
      ))}
      <p class="meta">
        <span>
          tick {tick.tick}
          {slot === undefined && ", by hand"}
        </span>
        <When at={startedAt} />
        <span>{formatDuration(endedAt - startedAt)}</span>
        {refs.map((ref) => (
          <Reference key={ref.id} to={ref} />
        ))}
      </p>
    </Row>
  );
}

export function Reference({ to: { kind, id, url } }: { to: LoopTickView["refs"][number] }): VNode {
  if (kind === "gate" || kind === "run") return <a href={linkTo(`${kind}s`, id)}>{`${kind} ${id}`}</a>;
  return kind === "commit" && url === undefined ? <Hash id={id} /> : <OutsideLink url={url} label={id} />;
}
