import type { VNode } from "preact";
import type { WindowView } from "../../../src/operations/views/window-view.ts";
import { useQuery } from "../../api/use-query.ts";
import { toneOf } from "../../parts/badge.tsx";
import { Facts, Heading, Section } from "../../parts/layout.tsx";
import { Loaded, Notice } from "../../parts/states.tsx";
import { formatTime, NextStep, Sentence } from "../../parts/text.tsx";
import { linkTo } from "../../shell/routes.ts";
import { Charter } from "./charter.tsx";
import { Duties } from "./duties.tsx";
import { WindowBadge } from "./window-badge.tsx";

export function WindowPage({ id, duty }: { id: string; duty: string | undefined }): VNode {
  return (
    <Loaded query={useQuery("window.status", { window: id })} title="Window">
      {(window) => <Window window={window} chosen={duty} />}
    </Loaded>
  );
}

function Window({ window, chosen }: { window: WindowView; chosen: string | undefined }): VNode {
  const { title, state, summary, next, gates, run, startedAt, endsAt, endedAt, driver } = window;
  const troubled = window.duties.find(({ status }) => toneOf(status) === "bad");
  const end = endedAt ?? endsAt;
  return (
    <>
      <Heading title={title} trail={[["Windows", linkTo("windows")]]} badge={<WindowBadge state={state} />}>
        <Sentence text={summary} />
      </Heading>
      {next && (
        <Notice tone={window.troubled + gates.length > 0 ? "attention" : "idle"}>
          {troubled && (
            <p>
              <Sentence text={`${troubled.statement} ${troubled.reason ?? ""}`} />
            </p>
          )}
          <NextStep text={next} /> {gates[0] && <a href={linkTo("gates", gates[0])}>Answer</a>}
        </Notice>
      )}
      <Facts
        look="strip"
        facts={{
          Proved: `${window.proved} of ${window.total}`,
          Started: startedAt && formatTime(Date.parse(startedAt)),
          [endedAt ? "Ended" : "Ends"]: end && formatTime(Date.parse(end)),
          Target: window.target,
          Enforcement: window.mode,
          "Driven by": endedAt === undefined && (driver ?? "nothing"),
          Plan: run && <a href={linkTo("runs", run)}>its run</a>,
        }}
      />
      <div class="ledger">
        <Section title="Duties" count={window.duties.length}>
          <Duties window={window} chosen={chosen} />
        </Section>
        <div class="page">
          {window.sources.map((source) => (
            <Charter key={source.path} window={window} source={source} chosen={chosen} />
          ))}
        </div>
      </div>
    </>
  );
}
