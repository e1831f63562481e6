import type { VNode } from "preact";
import { formatDuration } from "../../../src/core/duration.ts";
import type { TaskDetailView } from "../../../src/operations/account/show-task.ts";
import type { CheckView } from "../../../src/operations/views/check-view.ts";
import { Badge, toneOf } from "../../parts/badge.tsx";
import { Disclosure } from "../../parts/disclosure.tsx";
import { Pager } from "../../parts/pager/pager.tsx";
import { Empty } from "../../parts/states.tsx";
import { Hash } from "../../parts/text.tsx";

const PURPOSES: Record<string, string> = {
  task: "its own work",
  merge: "merged",
  "original-checks": "with the tests as they were",
};

export function Checks({ task }: { task: TaskDetailView }): VNode {
  if (task.checks.length > 0) return <CheckList run={task.run.id} checks={task.checks} />;
  return (
    <Empty title="No check has run on this task">
      {task.unverified
        ? "It has none, so its work is unverified."
        : "Pawl runs them when its agent has finished."}
    </Empty>
  );
}

/** Newest first. The latest failure is open. */
export function CheckList({ run, checks }: { run: string; checks: CheckView[] }): VNode {
  const lastFailed = checks.findLast(({ verdict }) => toneOf(verdict) === "bad");
  return (
    <div class="card">
      {checks.toReversed().map((check) => {
        const { seq, command, verdict, purpose, tree, durationMs, exitCode, hasOutput } = check;
        const isRepeat = checks.some(
          (other) =>
            other.seq < seq && other.command === command && other.tree === tree && other.purpose === purpose,
        );
        const summary = (
          <>
            <Badge word={verdict} />
            <code class="grows">{command}</code>
            <span class="meta">
              {isRepeat && <span>tried again</span>}
              <span>{PURPOSES[purpose] ?? purpose}</span>
              <span>
                tree <Hash id={tree} />
              </span>
              {Boolean(exitCode) && <span>exit {exitCode}</span>}
              <span>{formatDuration(durationMs)}</span>
            </span>
          </>
        );
        return (
          <Disclosure key={seq} summary={summary} startsOpen={check === lastFailed}>
            {hasOutput ? (
              <Pager label={`Output ${seq} of ${command}`} operation="check.output" input={{ run, seq }} />
            ) : (
              <p class="padded muted">It printed nothing.</p>
            )}
          </Disclosure>
        );
      })}
    </div>
  );
}
