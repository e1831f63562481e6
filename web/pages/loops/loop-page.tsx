import type { VNode } from "preact";
import type { LoopView, RunbookView } from "../../../src/operations/views/loop-view.ts";
import { call } from "../../api/client.ts";
import { useQuery } from "../../api/use-query.ts";
import { AskButton, type Question } from "../../parts/ask-button.tsx";
import { Badge } from "../../parts/badge.tsx";
import { Facts, Heading, Section } from "../../parts/layout.tsx";
import { Packet } from "../../parts/packet.tsx";
import { Loaded, Notice } from "../../parts/states.tsx";
import { formatTime, Sentence, When } from "../../parts/text.tsx";
import { linkTo } from "../../shell/routes.ts";
import { Reference, Strip, Ticks } from "./ticks.tsx";

const UTC_TIME = /(?<= )\d{4}-\d\d-\d\dT[\d:.]+Z(?=[.,; ])/g;

export function LoopPage({ name }: { name: string }): VNode {
  return (
    <Loaded query={useQuery("loop.status", { name })} title={name}>
      {({ loops: [loop] }) => loop && <Loop loop={loop} />}
    </Loaded>
  );
}

function Loop({ loop }: { loop: LoopView }): VNode {
  const { name, health, state, expected, observed, remedy, matters, dueAt, missed, isRunning } = loop;
  const history = useQuery("loop.history", { name, limit: 30 });
  const runbook = useQuery("loop.runbook", { name });
  const actions = askAbout(loop).map((question) => <AskButton key={question.label} question={question} />);
  return (
    <>
      <Heading
        title={name}
        trail={[["Loops", linkTo("loops")]]}
        badge={<Badge word={health} />}
        actions={actions}
      >
        <Sentence text={`${expected} ${observed}`.replace(UTC_TIME, (at) => formatTime(Date.parse(at)))} />
      </Heading>
      {remedy && (
        <Notice tone="attention">
          <Sentence text={remedy} />
        </Notice>
      )}
      <Facts
        look="strip"
        facts={{
          State: isRunning ? "at a tick" : state,
          "Next tick": dueAt !== undefined && <When at={dueAt} />,
          "Missed slots": missed,
        }}
      />
      {matters.map((matter) => (
        <Matter key={matter.kind + matter.what} matter={matter} />
      ))}
      <div class="columns">
        <Section title="Recent outcomes">
          <Strip outcomes={history.data?.ticks.map(({ outcome }) => outcome) ?? []} />
          <Loaded query={history}>{(data) => <Ticks history={data} />}</Loaded>
        </Section>
        <Section title="Runbook" aside={<code>{loop.runbook}</code>}>
          <Loaded query={runbook}>{(data) => <Runbook runbook={data} />}</Loaded>
        </Section>
      </div>
    </>
  );
}

function Matter({ matter: { kind, what, ref } }: { matter: LoopView["matters"][number] }): VNode {
  // An item of the built-in tracker has no page of its own to link to.
  const isLocal = ref?.kind === "item" && ref.url === undefined;
  return (
    <Section title={`Open ${kind}`} aside={ref && <Reference to={ref} />}>
      <div class="card padded">{isLocal ? <Item id={ref.id} /> : <Sentence text={what} />}</div>
    </Section>
  );
}

function Item({ id }: { id: string }): VNode {
  // Asked once, so that an open page never polls a tracker.
  return (
    <Loaded query={useQuery("tracker.show", { id }, { version: id })}>
      {({ body }) => <Packet text={body} />}
    </Loaded>
  );
}

function Runbook({ runbook: { values, sections, problems } }: { runbook: RunbookView }): VNode {
  return (
    <>
      {problems.map(({ line, message, fix }) => (
        <Notice key={message} tone="bad">
          {line !== undefined && `Line ${line}: `}
          <Sentence text={`${message} ${fix}`} />
        </Notice>
      ))}
      {sections.length > 0 && (
        <div class="card padded stack runbook">
          <Facts look="strip" facts={values} />
          {sections.map(({ title, text }) => (
            <div key={title}>
              <h3>{title}</h3>
              <p class="prose muted">
                <Sentence text={text} />
              </p>
            </div>
          ))}
        </div>
      )}
    </>
  );
}

function askAbout({ name, state }: LoopView): Question[] {
  const run: Question = {
    label: "Run now",
    title: `Run a tick of ${name} now?`,
    explanation: "It does what a scheduled tick would do, even if the loop is paused.",
    confirm: "Run the tick",
    act: () => call("loop.run", { name }).then(() => "The tick has begun."),
  };
  const pause: Question = {
    label: "Pause",
    title: `Pause ${name}?`,
    explanation: "No tick is scheduled until you resume it. One that is under way finishes.",
    confirm: "Pause the loop",
    act: () => call("loop.pause", { name }).then(() => `${name} is paused.`),
  };
  const resume: Question = {
    label: "Resume",
    title: `Resume ${name}?`,
    explanation: "Its schedule starts again from now.",
    confirm: "Resume the loop",
    act: () => call("loop.resume", { name }).then(() => `${name} is resumed.`),
  };
  return { unproven: [run], scheduled: [run, pause], paused: [run, resume], retired: [] }[state];
}
