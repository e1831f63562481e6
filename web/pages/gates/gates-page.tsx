import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { GateView } from "../../../src/operations/gates.ts";
import { useQuery } from "../../api/use-query.ts";
import { Mark, spell } from "../../parts/badge.tsx";
import { Heading, Row, Section } from "../../parts/layout.tsx";
import { Empty, Loaded } from "../../parts/states.tsx";
import { When } from "../../parts/text.tsx";
import { linkTo } from "../../shell/routes.ts";
import { GateReview } from "./gate-review.tsx";

export function GatesPage({ id }: { id: string | undefined }): VNode {
  const query = useQuery("gate.list");
  // The gate in view never gives way to another by itself, or an answer could go to the wrong one.
  const shown = useRef(id);
  shown.current ??= query.data?.gates[0]?.id;
  return (
    <>
      <Heading title="Gates">
        Questions that only you can answer. An answer holds for exactly what you see here.
      </Heading>
      <Loaded query={query}>
        {({ gates }) => {
          if (shown.current === undefined)
            return (
              <Empty title="No gate is open">When a task needs your word, its question shows here.</Empty>
            );
          const others = gates.filter((gate) => gate.id !== shown.current);
          return (
            <>
              <GateReview id={shown.current} />
              {others.length > 0 && (
                <Section title="Also waiting" count={others.length}>
                  <ul class="rows">{others.map(showGate)}</ul>
                </Section>
              )}
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function showGate({ id, kind, question, openedAt }: GateView): VNode {
  return (
    <Row key={id} lead={<Mark word={kind} />} title={question} href={linkTo("gates", id)}>
      <p class="meta">
        <span>{spell(kind)}</span>
        <When at={openedAt} />
      </p>
    </Row>
  );
}
