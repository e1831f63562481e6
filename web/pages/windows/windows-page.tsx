import type { VNode } from "preact";
import type { WindowSummaryView } from "../../../src/operations/views/window-view.ts";
import { useQuery } from "../../api/use-query.ts";
import { Heading, Row } from "../../parts/layout.tsx";
import { Meter } from "../../parts/run-row.tsx";
import { Empty, Loaded } from "../../parts/states.tsx";
import { Sentence, When } from "../../parts/text.tsx";
import { linkTo } from "../../shell/routes.ts";
import { WindowBadge } from "./window-badge.tsx";

export function WindowsPage(): VNode {
  return (
    <>
      <Heading title="Windows">
        Bounded periods whose duties come from a charter, and must all be proved.
      </Heading>
      <Loaded query={useQuery("window.list")}>
        {({ windows }) =>
          windows.length > 0 ? (
            <ul class="rows">{windows.map(showWindow)}</ul>
          ) : (
            <Empty title="No window yet">
              Write a charter with <code>pawl window init</code>, then open it with{" "}
              <code>pawl window open</code>.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function showWindow(window: WindowSummaryView): VNode {
  const { id, title, state, summary, charter, proved, troubled, total, endedAt, endsAt } = window;
  const counts = { satisfied: proved, failed: troubled, pending: total - proved - troubled };
  return (
    <Row key={id} title={title} href={linkTo("windows", id)} badge={<WindowBadge state={state} />}>
      <p class="muted clamp">
        <Sentence text={summary} />
      </p>
      <Meter counts={counts} />
      <p class="meta">
        <span>{`${proved} of ${total} proved`}</span>
        {troubled > 0 && <span>{troubled} in trouble</span>}
        <span>{charter}</span>
        {(endedAt ?? endsAt) && (
          <span>
            {endedAt ? "ended" : "ends"} <When at={endedAt ?? endsAt} />
          </span>
        )}
      </p>
    </Row>
  );
}
