import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../api/use-query.ts";
import { Heading } from "../../parts/layout.tsx";
import { RunRow } from "../../parts/run-row.tsx";
import { Empty, Loaded } from "../../parts/states.tsx";

const MOST_RUNS = 1000;

export function RunsPage(): VNode {
  const [limit, setLimit] = useState<number>();
  const query = useQuery(
    "run.list",
    { limit },
    { isMoving: ({ runs }) => runs.some(({ endedAt }) => !endedAt) },
  );
  return (
    <>
      <Heading title="Runs">Each plan, and each task of a queue, newest first.</Heading>
      <Loaded query={query}>
        {({ runs, hasMore }) => (
          <div class="stack">
            {runs.length === 0 && (
              <Empty title="No run yet">
                Start one with <code>pawl run plan.md</code>.
              </Empty>
            )}
            <ul class="rows">
              {runs.map((run) => (
                <RunRow key={run.id} run={run} />
              ))}
            </ul>
            {hasMore && limit === undefined && (
              <button type="button" onClick={() => setLimit(MOST_RUNS)}>
                Show older runs
              </button>
            )}
          </div>
        )}
      </Loaded>
    </>
  );
}
