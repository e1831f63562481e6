import type { VNode } from "preact";
import type { ProjectView } from "../../../src/operations/views/project-view.ts";
import { useQuery } from "../../api/use-query.ts";
import { Badge } from "../../parts/badge.tsx";
import { Heading, Row } from "../../parts/layout.tsx";
import { Meter } from "../../parts/run-row.tsx";
import { Empty, Loaded, Notice } from "../../parts/states.tsx";
import { linkTo } from "../../shell/routes.ts";
import { Project } from "./project.tsx";

export function ProjectsPage({ name }: { name: string | undefined }): VNode {
  if (name === undefined) return <ProjectList />;
  return <OneProject name={name} />;
}

function OneProject({ name }: { name: string }): VNode {
  return (
    <Loaded query={useQuery("project.status", { project: name })} title={name}>
      {(project) => <Project project={project} />}
    </Loaded>
  );
}

function ProjectList(): VNode {
  return (
    <>
      <Heading title="Projects">A project is complete only when every requirement's check passes.</Heading>
      <Loaded query={useQuery("project.list")}>
        {({ projects, unreadable }) => (
          <>
            {unreadable.map(({ name, problem }) => (
              <Notice key={name} tone="bad">
                <strong>{name}:</strong> {problem}
              </Notice>
            ))}
            {projects.length + unreadable.length === 0 && (
              <Empty title="No project is planned">
                Write a spec with <code>pawl project intake</code>, then run <code>pawl project plan</code>.
              </Empty>
            )}
            <ul class="rows">{projects.map(showProject)}</ul>
          </>
        )}
      </Loaded>
    </>
  );
}

function showProject({ name, status, outcome, summary, milestoneStatus, requirements }: ProjectView): VNode {
  const counts: Record<string, number> = {};
  for (const { state } of requirements) counts[state] = (counts[state] ?? 0) + 1;
  return (
    <Row key={name} title={name} href={linkTo("projects", name)} badge={<Badge word={status} />}>
      <p class="muted clamp">{outcome}</p>
      <Meter counts={counts} />
      <p class="meta">
        {summary} {milestoneStatus}
      </p>
    </Row>
  );
}
