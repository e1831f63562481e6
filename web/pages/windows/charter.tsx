import type { ComponentChild, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { WindowView } from "../../../src/operations/views/window-view.ts";
import { toneOf } from "../../parts/badge.tsx";
import { Scroller, Section } from "../../parts/layout.tsx";
import { Notice } from "../../parts/states.tsx";
import { linkTo } from "../../shell/routes.ts";

interface Props {
  window: WindowView;
  source: WindowView["sources"][number];
  chosen: string | undefined;
}

/** The text that was compiled, as it is written, with each duty's sentence marked. */
export function Charter({ window, source, chosen }: Props): VNode {
  const text = useRef<HTMLDivElement>(null);
  useEffect(
    () => text.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }),
    [chosen],
  );

  // Spans count bytes.
  const bytes = new TextEncoder().encode(source.text);
  const read = (start: number, end?: number): string => new TextDecoder().decode(bytes.subarray(start, end));
  const own = window.duties.filter(({ span }) => span.file === source.path);
  const chosenStart = own.find(({ id }) => id === chosen)?.span.start;
  const pieces: ComponentChild[] = [];
  let position = 0;
  for (const { id, status, span } of own.toSorted((one, other) => one.span.start - other.span.start)) {
    // One sentence may hold several duties.
    if (span.start < position) continue;
    const isChosen = chosenStart !== undefined && chosenStart >= span.start && chosenStart < span.end;
    pieces.push(
      read(position, span.start),
      <a key={id} class={toneOf(status)} href={linkTo("windows", window.id, id)} aria-current={isChosen}>
        {read(span.start, span.end)}
      </a>,
    );
    position = span.end;
  }
  return (
    <Section title={source.role === "charter" ? "Charter" : "Tenets"} aside={<code>{source.path}</code>}>
      {source.stale && (
        <Notice tone="attention">The file has changed. This is the text that was compiled.</Notice>
      )}
      <div class="card">
        <Scroller label={source.path}>
          <div ref={text} class="padded prose charter">
            {pieces}
            {read(position)}
          </div>
        </Scroller>
      </div>
    </Section>
  );
}
