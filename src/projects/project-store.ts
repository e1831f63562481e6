import { InputError } from "../core/errors.ts";
import type { Journal, Projection } from "../journal/journal.ts";
import { readRecords } from "../journal/read-records.ts";
import { streamOf } from "./project-names.ts";
import { type ProjectEvent, type ProjectRecord, reduceProject } from "./project-record.ts";

export const projectProjection: Projection = {
  name: "projects",
  tables: ["projects"],
  migrations: ["CREATE TABLE projects (name TEXT PRIMARY KEY, record TEXT NOT NULL);"],
  apply(journal, stored) {
    if (!stored.event.type.startsWith("project.")) return;
    const event = stored.event as ProjectEvent;
    const project = reduceProject(readProject(journal, event.project), event);
    journal.sql("REPLACE INTO projects VALUES (?, ?)").run(project.name, JSON.stringify(project));
  },
};

export function readProject(journal: Journal, name: string): ProjectRecord | undefined {
  return readRecords<ProjectRecord>(journal, "SELECT record FROM projects WHERE name = ?", name)[0];
}

export function listProjectNames(journal: Journal): string[] {
  return journal.sql("SELECT name FROM projects ORDER BY name").pluck().all() as string[];
}

export function findProject(journal: Journal, name: string): ProjectRecord {
  const project = readProject(journal, name);
  if (project !== undefined) return project;
  throw new InputError({
    message: `No project "${name}" has been planned.`,
    fix: `Run \`pawl project plan --project ${name}\`.`,
  });
}

export function recordProjectEvent(journal: Journal, event: ProjectEvent): void {
  journal.append(streamOf(event.project), [event]);
}
