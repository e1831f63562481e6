import type { VNode } from "preact";
import type { InstanceView, WindowView } from "../../../src/operations/views/window-view.ts";
import { Badge, MARKS, Mark, spell, toneOf } from "../../parts/badge.tsx";
import { formatTime, Sentence } from "../../parts/text.tsx";
import { linkTo } from "../../shell/routes.ts";
import { extentOf } from "../run/timeline.tsx";

const MOST_INSTANCES_LISTED = 50;

/** A lane for each duty. A bar runs from when an instance may be done to when it is due. */
export function Duties({ window, chosen }: { window: WindowView; chosen: string | undefined }): VNode {
  const lanes = new Map(window.duties.map(({ id }): [string, InstanceView[]] => [id, []]));
  let from = Date.parse(window.startedAt ?? window.createdAt);
  let to = Date.parse(window.endsAt ?? window.createdAt);
  for (const instance of window.instances) {
    lanes.get(instance.duty)?.push(instance);
    from = Math.min(from, Date.parse(instance.eligibleAt));
    to = Math.max(to, Date.parse(instance.dueAt));
  }
  const shareOf = (at: number): number => (at - from) / Math.max(1, to - from);
  const now = window.endedAt === undefined ? shareOf(Date.now()) : -1;

  function showBar({ id, status, eligibleAt, dueAt }: InstanceView): VNode {
    const left = shareOf(Date.parse(eligibleAt));
    const width = shareOf(Date.parse(dueAt)) - left;
    const title = `${spell(status)}, due ${formatTime(Date.parse(dueAt))}`;
    return (
      <span key={id} class={`bar ${toneOf(status)}`} style={extentOf({ left, width })} title={title}>
        {MARKS[toneOf(status)]}
      </span>
    );
  }
  return (
    <ul class="rows duties">
      <li class="row axis">
        <span>{formatTime(from)}</span>
        {now >= 0 && now <= 1 && <span>The upright line is now</span>}
        <span>{formatTime(to)}</span>
      </li>
      {window.duties.map(({ id, statement, status, reason, core, actor, form, span }) => (
        <li key={id} class="row" aria-current={id === chosen}>
          <div class="row-body">
            <div class="row-head">
              <div class="row-title">
                <a href={linkTo("windows", window.id, id)}>
                  <Sentence text={statement} />
                </a>
              </div>
              <Badge word={status} />
            </div>
            <div class="track" aria-hidden="true">
              {lanes.get(id)?.map(showBar)}
              {now >= 0 && now <= 1 && (
                <span class="now" style={extentOf({ left: now, width: 0 })} title="Now" />
              )}
            </div>
            {reason && (
              <p class="muted">
                <Sentence text={reason} />
              </p>
            )}
            <p class="meta">
              <span>{core ? `core ${form}` : form}</span>
              <span>by the {actor}</span>
              <a href={linkTo("windows", window.id, id)}>{`${span.file}, line ${span.line}`}</a>
            </p>
            {id === chosen && <Instances instances={lanes.get(id) ?? []} />}
          </div>
        </li>
      ))}
    </ul>
  );
}

function Instances({ instances }: { instances: InstanceView[] }): VNode {
  // Of many, those up to the first that is still to come.
  const begun = instances.findLastIndex(({ status }) => status !== "pending") + 2;
  const shown = instances.slice(0, Math.max(begun, 5)).slice(-MOST_INSTANCES_LISTED);
  return (
    <ol class="steps instances">
      {shown.map(({ id, status, dueAt, reason, evidence, gate }) => (
        <li key={id}>
          <Mark word={status} />
          <div>
            <Sentence text={reason ?? evidence.at(-1)?.summary ?? spell(status)} />{" "}
            {gate && <a href={linkTo("gates", gate)}>Answer</a>}
          </div>
          <time class="muted">due {formatTime(Date.parse(dueAt))}</time>
        </li>
      ))}
      {instances.length > shown.length && <li class="muted">and {instances.length - shown.length} more</li>}
    </ol>
  );
}
