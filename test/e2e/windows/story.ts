import { setTimeout as sleep } from "node:timers/promises";
import { AWAIT, type Project, planOf, WRITE } from "../../support/project.ts";

/** The grace is long, so that a slow machine makes nothing late. */
export function storyOf(length: string, every: string) {
  return `---
grace: 10m
---
For the next ${length} run this plan. Report every ${every}. Never touch migrations.
Run the smoke test after each landing. I approve before close.
`;
}

export function initStory(project: Project, charter: string, files: Record<string, string> = {}) {
  project.init({
    "charter.md": charter,
    "plan.md": planOf([{}, { needs: "1" }]),
    "migrations/001.sql": "create table a;\n",
    "scripts/smoke.sh": '#!/bin/sh\necho smoke ok; echo $(ls *.txt) >> "$OUT/smoke"\n',
    ...files,
  });
}

export function agentOf(script = WRITE) {
  return ["--agent-command", `echo "$PAWL_TASK_ID $PAWL_ACTION" >> "$OUT/calls"; ${AWAIT}\n${script}`];
}

/** It pauses between readings, each of which costs as much as a step of the window that it waits for. */
export async function untilWindow(read, holds) {
  for (;;) {
    const view = await read();
    if (holds(view)) return view;
    await sleep(200);
  }
}

export function statusesOf(view) {
  return Object.fromEntries(view.duties.map(({ id, status }) => [id.split("-")[0], status]));
}
