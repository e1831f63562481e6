import { join } from "node:path";
import { CONFIG_FOLDER, lockFile, type Places } from "../config/places.ts";

export const SPECS_FOLDER = `${CONFIG_FOLDER}/projects`;

export function specFileOf(project: string): string {
  return `${SPECS_FOLDER}/${project}.yaml`;
}

export function streamOf(project: string): string {
  return `project:${project}`;
}

/** A queue of its own, so that a tick takes no other work and a chat message replaces none of its tasks. */
export function queueOf(project: string): string {
  return `project-${project}`;
}

export function ownBranchOf(project: string): string {
  return `pawl-projects/${project}`;
}

export function projectFolder({ state }: Places, project: string): string {
  return join(state, "projects", project);
}

export function projectLockFile(places: Places, project: string): string {
  return lockFile(places, `project-${project}`);
}
