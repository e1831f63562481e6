import type { VNode } from "preact";
import { formatDuration } from "../../../src/core/duration.ts";
import { describeCost } from "../../../src/core/usage.ts";
import type { RunDetailView } from "../../../src/operations/account/show-run.ts";
import { call } from "../../api/client.ts";
import { useAction } from "../../api/use-action.ts";
import { useQuery } from "../../api/use-query.ts";
import { Badge } from "../../parts/badge.tsx";
import { Facts, Heading, Section } from "../../parts/layout.tsx";
import { Failure, Loaded, Notice } from "../../parts/states.tsx";
import { Steering } from "../../parts/steering.tsx";
import { formatAmount, NextStep, OutsideLink, Sentence, When } from "../../parts/text.tsx";
import { linkTo, linkToTask } from "../../shell/routes.ts";
import { Graph } from "./graph.tsx";
import { mergeRun } from "./merge-run.ts";
import { TaskTable } from "./task-table.tsx";
import { Timeline } from "./timeline.tsx";

export function RunPage({ id }: { id: string }): VNode {
  const query = useQuery(
    "run.show",
    { run: id },
    {
      isMoving: ({ outcome }) => outcome === "running",
      update: async (held) => mergeRun(held, await call("run.show", { run: held.id, after: held.seq })),
    },
  );
  return (
    <Loaded query={query} title="Run">
      {(run) => <Run run={run} />}
    </Loaded>
  );
}

function Run({ run }: { run: RunDetailView }): VNode {
  const { id, outcome, startedAt = "", endedAt, inputTokens, outputTokens, gates, next, pullRequest } = run;
  const { isBusy, error, perform } = useAction();
  const end = outcome === "running" ? Date.now() : Date.parse(endedAt ?? "");
  const failed = run.tasks.find(({ state }) => state === "quarantined");
  const actions = (
    <>
      <Steering actions={run.actions} run={id} />
      <button type="button" disabled={isBusy} onClick={() => perform(() => saveReport(id))}>
        Save report
      </button>
    </>
  );
  return (
    <>
      <Heading
        title={run.title}
        trail={[["Runs", linkTo("runs")]]}
        badge={<Badge word={outcome} />}
        actions={actions}
      >
        <Sentence text={run.summary} />
      </Heading>
      {error !== undefined && <Failure error={error} />}
      {gates.map((gate) => (
        <Notice key={gate.id} tone="attention">
          {gate.question} <a href={linkTo("gates", gate.id)}>Answer</a>
        </Notice>
      ))}
      {next !== undefined && outcome !== "waiting" && (
        <Notice tone="attention">
          <NextStep text={next} />{" "}
          {failed && <a href={linkToTask(id, failed.id)}>See why task {failed.id} failed</a>}
        </Notice>
      )}
      <Facts
        look="strip"
        facts={{
          Cost: describeCost(run) || "none yet",
          Tokens:
            inputTokens !== null && `${formatAmount(inputTokens)} in, ${formatAmount(outputTokens ?? 0)} out`,
          Time: !Number.isNaN(end) && formatDuration(end - Date.parse(startedAt)),
          Started: <When at={startedAt} />,
          Target: run.target,
          "Pull request": pullRequest?.number && (
            <OutsideLink url={pullRequest.url} label={`#${pullRequest.number}, ${pullRequest.state}`} />
          ),
          "Run attempt": run.attempt > 1 && run.attempt,
          "Held on": outcome !== "running" && run.branch,
        }}
      />
      <Section title="Graph">
        <Graph run={run} />
      </Section>
      <Section title="Timeline">
        <Timeline run={run} />
      </Section>
      <TaskTable run={id} tasks={run.tasks} />
    </>
  );
}

async function saveReport(run: string): Promise<string> {
  const { text } = await call("report", { run, format: "html" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/html" }));
  link.download = `${run}.html`;
  link.click();
  URL.revokeObjectURL(link.href);
  return `Saved ${link.download}.`;
}
