import type { Failure } from "../../core/failure.ts";
import { listSome } from "../../core/text.ts";
import { openSubmodules } from "../../git/submodules.ts";
import type { Worktree } from "../../git/worktree.ts";
import type { Workspace } from "../workspaces/workspace.ts";

const PATCH_SHOWN = 8000;

/** A snapshot holds only a submodule's commit. Landing the rest of the work would drop these edits unseen. */
export async function refuseSubmoduleEdits(
  workspace: Workspace,
  outer: Worktree,
): Promise<Failure | undefined> {
  const edited: string[] = [];
  let patch = "";
  for (const { path, worktree } of await openSubmodules(outer)) {
    const prefixes = [`--src-prefix=a/${path}/`, `--dst-prefix=b/${path}/`];
    const edits = await worktree.git.attempt([
      "diff-index",
      "-p",
      "--ignore-submodules",
      ...prefixes,
      "HEAD",
    ]);
    if (edits.stdout !== "") edited.push(path);
    const untracked = await worktree.git.fields(["ls-files", "-z", "--others", "--exclude-standard"]);
    edited.push(...untracked.map((file) => `${path}/${file}`).filter((file) => !workspace.isFromSetup(file)));
    patch += edits.stdout;
  }
  if (edited.length === 0) return undefined;
  return {
    kind: "check-failed",
    message: `Edits inside a submodule cannot land: ${listSome(edited)}.`,
    detail: `They are undone. Do the task outside the submodule, or ask.\n\n${patch.slice(0, PATCH_SHOWN)}`,
  };
}
