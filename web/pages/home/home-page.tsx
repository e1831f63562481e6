import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { describeCost } from "../../../src/core/usage.ts";
import type { NeedView, OverviewView } from "../../../src/operations/views/overview-view.ts";
import { useQuery } from "../../api/use-query.ts";
import { Badge, Mark, spell, toneOf } from "../../parts/badge.tsx";
import { Heading, Row, Section } from "../../parts/layout.tsx";
import { RunRow } from "../../parts/run-row.tsx";
import { Empty, Loaded } from "../../parts/states.tsx";
import { Steering } from "../../parts/steering.tsx";
import { Hash, NextStep, Sentence, When } from "../../parts/text.tsx";
import { linkTo, linkToSubject, linkToTask } from "../../shell/routes.ts";

const PERIODS = {
  "12h": "Last 12 hours",
  "24h": "Last 24 hours",
  "7d": "Last 7 days",
  "30d": "Last 30 days",
};

// Nothing is wrong with these, so what to do next is all that there is to tell.
const UNLANDED = ["held", "ready_to_apply"];

export function HomePage(): VNode {
  const [since, setSince] = useState("24h");
  const query = useQuery("overview", { since }, { isMoving: ({ running }) => running.length > 0 });
  const period = (
    <select aria-label="Period" value={since} onChange={(event) => setSince(event.currentTarget.value)}>
      {Object.entries(PERIODS).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
  return (
    <>
      <Heading title={query.data?.repository ?? "Home"} actions={period} />
      <Loaded query={query}>{(overview) => <Overview overview={overview} />}</Loaded>
    </>
  );
}

function Overview({ overview }: { overview: OverviewView }): VNode {
  const { needs, running, standing, ended, landed, cost } = overview;
  const underWay = running.length + standing.length;
  return (
    <>
      <dl class="figures">
        <Figure label="Needs you" isUrgent={needs.length > 0}>
          {needs.length}
        </Figure>
        <Figure label="Running">{underWay}</Figure>
        <Figure label="Tasks landed">{landed.count}</Figure>
        <Figure label="Cost">
          {describeCost({ ...cost, unpriced: 0 }) || "unknown"}
          {cost.costUsd !== null && cost.unpriced > 0 && <small> + {cost.unpriced} unpriced</small>}
        </Figure>
      </dl>
      <div class="home">
        <div class="page">
          <Section title="Needs you" count={needs.length}>
            {needs.length === 0 && (
              <Empty title="Nothing needs you">Gates, broken loops and unmet duties show here.</Empty>
            )}
            <ul class="rows">{needs.map(showNeed)}</ul>
          </Section>
          <Section title="Running" count={underWay}>
            {underWay === 0 && (
              <Empty title="Nothing is running">
                Start a plan with <code>pawl run plan.md</code>.
              </Empty>
            )}
            <ul class="rows">
              {running.map((run) => (
                <RunRow key={run.id} run={run} />
              ))}
              {standing.map(showStanding)}
            </ul>
          </Section>
          <Section title="Ended" count={ended.count} aside={<a href={linkTo("runs")}>All runs</a>}>
            {ended.count === 0 && <Empty title="No run ended in this period" />}
            <ul class="rows">
              {ended.runs.map((run) => (
                <RunRow key={run.id} run={run} />
              ))}
            </ul>
          </Section>
        </div>
        <Landed landed={landed} />
      </div>
    </>
  );
}

function Figure(props: { label: string; isUrgent?: boolean; children: ComponentChildren }): VNode {
  return (
    <div class={props.isUrgent ? "attention" : undefined}>
      <dt>{props.label}</dt>
      <dd>{props.children}</dd>
    </div>
  );
}

function showNeed({ subject, state, title, detail, next, since, actions }: NeedView): VNode {
  const href = linkToSubject(subject);
  const target =
    subject.kind === "task" ? { run: subject.run, task: subject.id, isQueued: true } : { run: subject.id };
  const side =
    subject.kind === "gate" ? (
      <a class="button primary" href={href}>
        Answer
      </a>
    ) : (
      actions.length > 0 && <Steering actions={actions} {...target} />
    );
  const tone = toneOf(state) === "bad" ? "bad" : "attention";
  return (
    <Row key={href + title} lead={<Mark word={state} tone={tone} />} title={title} href={href} side={side}>
      {detail && (
        <p class="muted clamp">
          <Sentence text={detail} />
        </p>
      )}
      {next && UNLANDED.includes(state) && (
        <p class="muted">
          <NextStep text={next} />
        </p>
      )}
      <p class="meta">
        <span>{subject.kind}</span>
        <span>{subject.kind === "window" ? `duty ${spell(state)}` : spell(state)}</span>
        <When at={since} />
      </p>
    </Row>
  );
}

function showStanding({ subject, state, title, detail = "" }: NeedView): VNode {
  const href = linkToSubject(subject);
  return (
    <Row
      key={href}
      title={title}
      href={href}
      badge={<Badge word={`${subject.kind} ${state}`} tone="active" />}
    >
      <p class="muted clamp">
        <Sentence text={detail} />
      </p>
    </Row>
  );
}

function Landed({ landed: { count, tasks } }: { landed: OverviewView["landed"] }): VNode {
  return (
    <Section title="Landed" count={count} aside={count > tasks.length && `The latest ${tasks.length}`}>
      {count === 0 && <Empty title="Nothing landed in this period" />}
      <ul class="rows">
        {tasks.map(({ run, id, title, commit, target, at, unverified }) => (
          <Row
            key={commit}
            lead={<Mark word="landed" />}
            title={title}
            href={linkToTask(run, id)}
            badge={unverified && <Badge word="unverified" />}
          >
            <p class="meta">
              <span>
                <Hash id={commit} /> on {target}
              </span>
              <When at={at} />
            </p>
          </Row>
        ))}
      </ul>
    </Section>
  );
}
