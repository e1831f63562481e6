import { formatDuration } from "../../core/duration.ts";
import { shortCommit } from "../../core/names.ts";
import { layOutTimeline } from "../../core/timeline.ts";
import { describeCost, formatUsd } from "../../core/usage.ts";
import type { RunDetailView } from "../account/show-run.ts";
import type { TaskDetailView } from "../account/show-task.ts";
import type { TaskView } from "../views/run-view.ts";
import type { Block } from "./document.ts";

/** What needs a person comes first, as on the dashboard. */
export function composeReport(run: RunDetailView, tasks: TaskDetailView[]): Block[] {
  const { startedAt = "", endedAt } = run;
  const timeline = layOutTimeline(run.attempts, run.asOf);
  return [
    { kind: "heading", level: 1, text: `${run.title}: ${run.outcome}` },
    { kind: "paragraph", text: run.summary },
    listFacts({
      Next: run.next,
      Run: `${run.id}, attempt ${run.attempt}`,
      Target: run.target,
      "Held on": run.branch,
      Started: startedAt,
      Took: endedAt && formatDuration(Date.parse(endedAt) - Date.parse(startedAt)),
      Cost: describeCost(run),
      Tokens:
        run.inputTokens === null ? undefined : `${run.inputTokens} in, ${run.outputTokens ?? "unknown"} out`,
      "Repository's checks": run.checks.join("; "),
    }),
    ...titled(
      "Needs you",
      tabulate(["Gate", "Kind", "Question"], run.gates, (gate) => [gate.id, gate.kind, gate.question]),
    ),
    ...titled(
      "Tasks",
      tabulate(["Task", "Title", "State", "Attempts", "Time", "Cost", "Commit"], run.tasks, rowOf),
    ),
    ...titled("Timeline", timeline.slots === 0 ? [] : [{ kind: "timeline", timeline }]),
    ...titled("Evidence", tasks.flatMap(composeTask)),
  ];
}

function rowOf(task: TaskView): string[] {
  const { id, title, state, unverified, attempts, durationMs, commit } = task;
  const time = durationMs === undefined ? "" : formatDuration(durationMs);
  const standing = unverified ? `${state} (unverified)` : state;
  return [id, title, standing, String(attempts), time, describeCost(task), shortCommit(commit ?? "")];
}

function composeTask(task: TaskDetailView): Block[] {
  const lastRefusal = task.history.findLast(({ detail }) => detail !== undefined)?.detail;
  const isDone = task.commit !== null || task.state === "verified";
  return [
    { kind: "heading", level: 3, text: `Task ${task.id}: ${task.title}` },
    listFacts({
      State: task.unverified ? `${task.state} (unverified)` : task.state,
      Reason: task.reason,
      Commit: task.commit ?? undefined,
      "Work kept on": task.ref,
      Repairs: task.repairs.join(", "),
    }),
    ...tabulate(["Attempt", "Action", "Agent", "Cost", "Result"], task.invocations, (attempt) => {
      const { id, action, agent, costUsd, result, failure } = attempt;
      const cost = costUsd === undefined ? "unknown" : formatUsd(costUsd);
      return [id, action, agent, cost, failure ? `${failure.kind}: ${failure.message}` : result];
    }),
    ...tabulate(["Check", "Verdict", "On", "Tree", "Time"], task.checks, (check) => {
      const { command, verdict, purpose, tree, durationMs } = check;
      return [command, verdict, purpose, shortCommit(tree), formatDuration(durationMs)];
    }),
    ...(lastRefusal === undefined || isDone ? [] : [{ kind: "output", text: lastRefusal } as const]),
  ];
}

function listFacts(facts: Record<string, string | undefined>): Block {
  return {
    kind: "facts",
    rows: Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value]] : [])),
  };
}

function tabulate<Item>(head: string[], items: Item[], rowOf: (item: Item) => string[]): Block[] {
  return items.length === 0 ? [] : [{ kind: "table", head, rows: items.map(rowOf) }];
}

function titled(text: string, blocks: Block[]): Block[] {
  return blocks.length === 0 ? [] : [{ kind: "heading", level: 2, text }, ...blocks];
}
