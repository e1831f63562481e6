import type { SubjectView } from "../../src/operations/views/subject-view.ts";
import { Store } from "../api/store.ts";

/** The parts of the address after `#/`. */
export const route = new Store(readRoute());
addEventListener("hashchange", () => route.set(readRoute()));

function readRoute(): string[] {
  const parts = location.hash.startsWith("#/") ? location.hash.slice(2).split("/") : [];
  try {
    return parts.filter(Boolean).map(decodeURIComponent);
  } catch {
    return ["unreadable"];
  }
}

export function linkTo(...parts: string[]): string {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

export function linkToTask(run: string, task: string, ...rest: string[]): string {
  return linkTo("runs", run, "tasks", task, ...rest);
}

export function linkToSubject({ kind, id, run = "" }: SubjectView): string {
  return kind === "task" ? linkToTask(run, id) : linkTo(`${kind}s`, id);
}
