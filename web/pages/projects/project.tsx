import type { VNode } from "preact";
import type { ProjectView } from "../../../src/operations/views/project-view.ts";
import { Badge, Mark, toneOf } from "../../parts/badge.tsx";
import { Facts, Heading, Row, Section } from "../../parts/layout.tsx";
import { Notice } from "../../parts/states.tsx";
import { Hash, Sentence } from "../../parts/text.tsx";
import { linkTo } from "../../shell/routes.ts";

export function Project({ project }: { project: ProjectView }): VNode {
  const { name, status, checked, requirements, backlog, decisions } = project;
  return (
    <>
      <Heading title={name} trail={[["Projects", linkTo("projects")]]} badge={<Badge word={status} />}>
        {project.outcome}
      </Heading>
      <Notice tone={toneOf(status)}>
        <strong>{project.summary}</strong> <Sentence text={project.next} />
      </Notice>
      {project.hasDrift && (
        <Notice tone="attention">
          <code>{project.file}</code> differs from the pinned contract, which is what this page shows.
        </Notice>
      )}
      {project.blockers.map(({ subject, reason, unblock, gate }) => (
        <Notice key={subject} tone="attention">
          <strong>{subject}:</strong> <Sentence text={reason} />{" "}
          {gate ? <a href={linkTo("gates", gate)}>Answer</a> : <Sentence text={unblock} />}
        </Notice>
      ))}
      <Facts
        look="strip"
        facts={{
          Contract: `version ${project.version}`,
          Branch: project.branch,
          "Checked on": checked ? <Hash id={checked.commit} /> : "not this tree",
          Milestones: project.milestoneStatus,
        }}
      />
      <Section title="Requirements against evidence" count={requirements.length}>
        <ul class="rows">{requirements.map(showRequirement)}</ul>
      </Section>
      <Section
        title="Backlog"
        count={backlog.length}
        aside={<a href={linkTo("queues", project.queue)}>Its queue</a>}
      >
        <ul class="rows">
          {backlog.map(({ id, title, state, task, waitsFor, isFollowUp }) => (
            <Row key={id} title={title} badge={<Badge word={state} />}>
              <p class="meta">
                <span>{id}</span>
                {task && <span>task {task}</span>}
                {isFollowUp && <span>follow-up</span>}
                {waitsFor.length > 0 && <span>waits for {waitsFor.join(", ")}</span>}
              </p>
            </Row>
          ))}
        </ul>
      </Section>
      {decisions.length > 0 && (
        <Section title="Decisions" count={decisions.length}>
          <ul class="rows">
            {decisions.map(({ id, question, gate, answer, authority }) => (
              <Row
                key={id}
                lead={<Mark word={answer ? "done" : "waiting"} />}
                title={question}
                href={linkTo("gates", gate)}
              >
                <p class="muted">{answer ?? `To be decided by ${authority}`}</p>
              </Row>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

function showRequirement(requirement: ProjectView["requirements"][number]): VNode {
  const { id, text, kind, check, state, evidence, failure, items } = requirement;
  return (
    <li key={id} class="row requirement">
      <div class="row-body">
        <div class="row-title">{text}</div>
        <p class="meta">
          <span>{id}</span>
          <span>{kind}</span>
          {items.length > 0 && <span>by {items.join(", ")}</span>}
        </p>
      </div>
      <div class="row-body">
        {evidence.length === 0 && (
          <p class="muted">
            <code>{check}</code> has not run on this tree.
          </p>
        )}
        {evidence.map(({ command, verdict, tree }) => (
          <p key={command} class="muted">
            <code>{command}</code> {verdict} on tree <Hash id={tree} />
          </p>
        ))}
        {failure && <pre>{failure.detail || failure.message}</pre>}
      </div>
      <Badge word={state} />
    </li>
  );
}
