import { cpSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "../workspaces/workspace.ts";
import type { Site } from "./site.ts";

/**
 * The user's uncommitted documents never land, so an agent's edit to one is in no snapshot.
 * This keeps each such edit beside the transcript, and returns a warning for it.
 */
export function keepEditedDocuments(
  { settings }: Site,
  workspace: Workspace,
  attemptFolder: string,
): string[] {
  const warnings: string[] = [];
  for (const [path, original] of settings.documents) {
    const file = join(workspace.folder, path);
    if (settings.reserved.includes(path) || !lstatSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    if (readFileSync(file).equals(original)) continue;
    const copy = join(attemptFolder, "documents", path);
    cpSync(file, copy);
    warnings.push(
      `${path} is not committed, so the agent's edit to it does not land. Its version is in ${copy}.`,
    );
  }
  return warnings;
}
