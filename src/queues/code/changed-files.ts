import type { Git } from "../../git/git.ts";
import type { Delta } from "./review-store.ts";

export const FILE_CHANGES = ["added", "deleted", "modified", "renamed"] as const;

/** One file of a patch, for a person to read. */
export interface ChangedFile {
  path: string;
  change: (typeof FILE_CHANGES)[number];
  /** Its old path, if it was renamed. */
  from?: string;
  /** Its new mode, if that changed. */
  mode?: string;
  isBinary: boolean;
  insertions: number;
  deletions: number;
}

const CHANGES: Record<string, ChangedFile["change"]> = { A: "added", D: "deleted", R: "renamed" };

export async function listChangedFiles(git: Git, { base, tree }: Delta): Promise<ChangedFile[]> {
  const args = ["diff-tree", "-r", "-z", "-M", "--ignore-submodules=none", "--raw", "--numstat", base, tree];
  const fields = (await git.fields(args)).reverse();
  const take = (): string => fields.pop() ?? "";

  // All the raw records come first, then the counts in the same order.
  const files: Omit<ChangedFile, "isBinary" | "insertions" | "deletions">[] = [];
  while (fields.at(-1)?.startsWith(":")) {
    const [oldMode, newMode, , , status = ""] = take().slice(1).split(" ");
    const change = CHANGES[status.charAt(0)] ?? "modified";
    const from = change === "renamed" ? take() : undefined;
    const isInBoth = change === "modified" || change === "renamed";
    files.push({ path: take(), change, from, mode: isInBoth && oldMode !== newMode ? newMode : undefined });
  }
  return files.map((file) => {
    const [insertions, deletions] = take().split("\t");
    if (file.change === "renamed") fields.splice(-2);
    return {
      ...file,
      isBinary: insertions === "-",
      insertions: Number(insertions) || 0,
      deletions: Number(deletions) || 0,
    };
  });
}

export function describeChangedFile({
  path,
  change,
  from,
  mode,
  isBinary,
  insertions,
  deletions,
}: ChangedFile): string {
  const facts = [isBinary ? "binary" : `+${insertions} -${deletions}`, mode && `mode ${mode}`].filter(
    Boolean,
  );
  return `${change} ${from === undefined ? "" : `${from} -> `}${path} (${facts.join(", ")})`;
}
