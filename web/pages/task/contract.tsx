import type { VNode } from "preact";
import type { TaskDetailView } from "../../../src/operations/account/show-task.ts";
import { Mark } from "../../parts/badge.tsx";
import { Facts } from "../../parts/layout.tsx";
import { Codes } from "../../parts/text.tsx";
import { linkToTask } from "../../shell/routes.ts";

export function Contract({ task }: { task: TaskDetailView }): VNode {
  const { version, goal, files, checks, repositoryChecks, criteria, needs } = task.contract;
  const codes = (items: string[]): VNode | false => items.length > 0 && <Codes items={items} />;
  return (
    <div class="card padded">
      <Facts
        look="list"
        facts={{
          Goal: <pre>{goal}</pre>,
          Files: codes(files),
          "Its own checks": codes(checks),
          "Repository's checks": codes(repositoryChecks),
          Criteria: criteria.length > 0 && criteria.map((criterion) => <p key={criterion}>{criterion}</p>),
          Needs:
            needs.length > 0 &&
            needs.map(({ id, title, state }) => (
              <p key={id} class="inline">
                <Mark word={state} /> <a href={linkToTask(task.run.id, id)}>{title}</a>
              </p>
            )),
          Version: version,
        }}
      />
    </div>
  );
}
