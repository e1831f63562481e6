import { copyFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { AgentPlaces } from "./types.ts";

/** When a prompt is more than a program accepts, its stdin becomes a note that says where to read it. */
export function fitPrompt(argv: string[], places: AgentPlaces, limitBytes: number | undefined): string[] {
  if (limitBytes === undefined || statSync(places.promptFile).size <= limitBytes) return argv;
  // Every confinement lets the agent read its scratch folder.
  const copy = join(places.scratch, "long-prompt.md");
  const note = join(places.scratch, "long-prompt-note.md");
  copyFileSync(places.promptFile, copy);
  writeFileSync(
    note,
    `Your instructions are too long for one message. Read them in ${copy} and follow them.\n`,
  );
  return ["sh", "-c", 'exec "$@" < "$0"', note, ...argv];
}
