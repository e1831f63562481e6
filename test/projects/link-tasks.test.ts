import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { openJournal } from "../../src/app/session.ts";
import { adoptSpec } from "../../src/projects/adopt-spec.ts";
import { gatherFacts } from "../../src/projects/gather-facts.ts";
import { linkTasks } from "../../src/projects/link-tasks.ts";
import { reduceProject } from "../../src/projects/project-record.ts";
import { findProject } from "../../src/projects/project-store.ts";
import { parseSpec } from "../../src/projects/spec/read-spec.ts";
import { test } from "../support/project.ts";
import { item, requirement, specOf } from "./specs.ts";

test("ready items are linked in one event, which reads as an event for each does", ({ project }) => {
  const journal = openJournal(join(project.top, "journal.db"));
  onTestFinished(() => journal.close());
  const parts = { requirements: [requirement("R1", ["A", "B"], "true")], backlog: [item("A"), item("B")] };
  const desk = { journal, operator: { fingerprint: "o" }, name: "shop" };
  const pinned = adoptSpec(desk, parseSpec(specOf(parts), "shop.yaml"), "main");

  for (const _ of ["plan", "again"]) linkTasks(journal, gatherFacts(journal, "shop", {}));

  const linked = findProject(journal, "shop");
  expect(linked.links).toMatchObject([{ task: "q1" }, { task: "q2" }]);
  expect(journal.read("project:shop").map(({ event }) => event.type)).toEqual([
    "project.pinned",
    "project.linked",
  ]);
  const singles = linked.links.map((link) => ({ type: "project.linked", project: "shop", link }) as const);
  expect(singles.reduce(reduceProject, pinned)).toEqual(linked);
});
