import type { VNode } from "preact";
import { describeAnswer } from "../../../src/gates/gate.ts";
import type { TaskDetailView } from "../../../src/operations/account/show-task.ts";
import type { Output } from "../../api/operations.ts";
import { useQuery } from "../../api/use-query.ts";
import { Badge } from "../../parts/badge.tsx";
import { Section } from "../../parts/layout.tsx";
import { Packet } from "../../parts/packet.tsx";
import { Loaded, Notice } from "../../parts/states.tsx";
import { Steering } from "../../parts/steering.tsx";
import { Sentence, When } from "../../parts/text.tsx";
import { linkToSubject, linkToTask } from "../../shell/routes.ts";
import { CheckList } from "../task/checks.tsx";
import { Contract } from "../task/contract.tsx";
import { Diff } from "../task/diff.tsx";
import { AnswerForm } from "./answer-form.tsx";

type Review = Output<"gate.review">;

/** The question, with the evidence for it beside it. */
export function GateReview({ id }: { id: string }): VNode {
  return (
    <Loaded query={useQuery("gate.review", { id })}>
      {(review) => (
        <div class={review.task && "review"}>
          <Question review={review} />
          {review.task && <Evidence task={review.task} tree={review.gate.subject?.tree} />}
        </div>
      )}
    </Loaded>
  );
}

/** For a page that already shows the evidence. */
export function GateInPlace({ id }: { id: string }): VNode {
  return <Loaded query={useQuery("gate.review", { id })}>{(review) => <Question review={review} />}</Loaded>;
}

function Question({ review }: { review: Review }): VNode {
  const { gate, asker, task, needsResuming } = review;
  // An approval's detail only says where to find the diff, which is in view.
  const hasPacket = !gate.subject && !gate.question.includes(gate.detail ?? "");
  return (
    <div class="card padded stack question">
      <p class="meta">
        <Badge word={gate.kind} tone={gate.state === "open" ? "attention" : "idle"} />
        <When at={gate.openedAt} />
      </p>
      <h2>
        <Sentence text={gate.question} />
      </h2>
      <p class="meta">
        {asker && <a href={linkToSubject(asker.subject)}>{asker.title}</a>}
        {task && <a href={linkToTask(task.run.id, task.id)}>Task {task.id}</a>}
      </p>
      {hasPacket && <Packet text={gate.detail ?? ""} />}
      {gate.fix && (
        <p>
          <Sentence text={gate.fix} />
        </p>
      )}
      {gate.state === "open" && <AnswerForm gate={gate} needsResuming={needsResuming} />}
      {gate.answer && <Notice tone="good">You answered: {describeAnswer(gate.answer)}</Notice>}
      {gate.state === "withdrawn" && <Notice tone="void">This question no longer stands.</Notice>}
      {gate.answer && needsResuming && <Steering actions={["retry"]} run={gate.owner} />}
    </div>
  );
}

function Evidence({ task, tree }: { task: TaskDetailView; tree: string | undefined }): VNode {
  const checks = task.checks.filter((check) => check.tree === (tree ?? task.tree));
  return (
    <div class="page">
      {task.tree !== undefined && (
        <Section title="The work">
          <Diff task={task} tree={tree} />
        </Section>
      )}
      {checks.length > 0 && (
        <Section title="Checks on this work">
          <CheckList run={task.run.id} checks={checks} />
        </Section>
      )}
      <Section title="Contract">
        <Contract task={task} />
      </Section>
    </div>
  );
}
