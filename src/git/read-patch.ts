import { asConfigArgs, type Git } from "./git.ts";

export const LINE_KINDS = ["hunk", "context", "added", "removed", "note"] as const;

interface PatchLine {
  kind: (typeof LINE_KINDS)[number];
  text: string;
  /** Its number in the old file, and in the new one. */
  before?: number;
  after?: number;
}

// Git takes a larger file for binary, which bounds the memory that a patch can take.
export const LARGEST_TEXT = "core.bigFileThreshold=2m";

/** The changes to one file, which has two paths if it was renamed. */
export async function readPatch(git: Git, from: string, to: string, paths: string[]): Promise<PatchLine[]> {
  const args = ["diff-tree", "-p", "-M", "--ignore-submodules=none", from, to, "--", ...paths];
  return parsePatch(await git.with([...asConfigArgs([LARGEST_TEXT]), "--literal-pathspecs"]).text(args));
}

function parsePatch(patch: string): PatchLine[] {
  const lines: PatchLine[] = [];
  let next: { before: number; after: number } | undefined;
  for (const line of patch.replace(/\n$/, "").split("\n")) {
    const [, before, after] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? [];
    const text = line.slice(1);
    if (before !== undefined) {
      next = { before: Number(before), after: Number(after) };
      lines.push({ kind: "hunk", text: line });
    } else if (next === undefined || line.startsWith("diff ")) next = undefined;
    else if (line.startsWith("+")) lines.push({ kind: "added", text, after: next.after++ });
    else if (line.startsWith("-")) lines.push({ kind: "removed", text, before: next.before++ });
    else if (line.startsWith("\\")) lines.push({ kind: "note", text: text.trim() });
    else lines.push({ kind: "context", text, before: next.before++, after: next.after++ });
  }
  return lines;
}
