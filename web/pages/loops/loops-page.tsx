import type { VNode } from "preact";
import type { LoopView } from "../../../src/operations/views/loop-view.ts";
import { useQuery } from "../../api/use-query.ts";
import { Badge } from "../../parts/badge.tsx";
import { Heading, Row } from "../../parts/layout.tsx";
import { Empty, Loaded } from "../../parts/states.tsx";
import { Sentence, When } from "../../parts/text.tsx";
import { linkTo } from "../../shell/routes.ts";
import { Strip } from "./ticks.tsx";

export function LoopsPage(): VNode {
  return (
    <Loaded query={useQuery("loop.status")} title="Loops">
      {({ verdict, summary, loops }) => (
        <>
          <Heading title="Loops" badge={loops.length > 0 && <Badge word={verdict} />}>
            {loops.length > 0 ? <Sentence text={summary} /> : "Work on a schedule, each with a runbook."}
          </Heading>
          {loops.length === 0 && (
            <Empty title="No loop yet">
              Add one with <code>pawl loop add NAME --every 1h --command CMD</code>.
            </Empty>
          )}
          <ul class="rows">{loops.map(showLoop)}</ul>
        </>
      )}
    </Loaded>
  );
}

function showLoop({ name, health, observed, last, recent, dueAt, isRunning }: LoopView): VNode {
  return (
    <Row key={name} title={name} href={linkTo("loops", name)} badge={<Badge word={health} />}>
      <p class="muted clamp">
        <Sentence text={last?.summary ?? observed} />
      </p>
      <Strip outcomes={recent} />
      <p class="meta">
        {last && (
          <span>
            last tick <When at={last.endedAt} />
          </span>
        )}
        {isRunning && <span>at a tick now</span>}
        {dueAt !== undefined && (
          <span>
            next <When at={dueAt} />
          </span>
        )}
      </p>
    </Row>
  );
}
