import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Failure } from "../../core/failure.ts";
import { asConfigArgs, type Git, GitError } from "../../git/git.ts";
import { listSubmodules } from "../../git/submodules.ts";
import { type Change, diffTrees, SUBMODULE_MODE } from "../../git/trees.ts";
import { asIgnoreRule, type Worktree } from "../../git/worktree.ts";
import { readTextIfPresent } from "../../process/files.ts";
import { removeFolder } from "../../process/remove-folder.ts";
import type { Workspace } from "../workspaces/workspace.ts";
import type { Site } from "./site.ts";

export interface Snapshot {
  tree: string;
  hasChanges: boolean;
  /** Set when git could not take some file. */
  failure?: Failure;
}

// A staged node_modules has more paths than one command line holds.
const PATHS_PER_COMMAND = 1000;
const DISK_FULL = /No space left|quota exceeded/i;

/** Everything in the workspace as a tree: new, deleted and binary files, modes, and the agent's own commits. */
export async function takeSnapshot(
  site: Site,
  workspace: Workspace,
  worktree: Worktree,
  base: string,
): Promise<Snapshot> {
  worktree.clearLeftovers();
  const git = withExcludes(site, workspace, worktree);
  let staged = await stageAll(site, git, base);
  if (await absorbNestedRepositories(git, worktree, staged)) staged = await stageAll(site, git, base);

  const { changes, complaint } = staged;
  const reserved = changes
    .filter((change) => isReserved(site, change.path) || isSetupOutput(workspace, change))
    .map(({ path }) => path);
  for (let first = 0; first < reserved.length; first += PATHS_PER_COMMAND) {
    const paths = reserved.slice(first, first + PATHS_PER_COMMAND);
    await git.text(["--literal-pathspecs", "reset", "--quiet", base, "--", ...paths]);
  }
  if (reserved.length === 0 && complaint === undefined) workspace.noteScanned(staged.tree);
  return {
    tree: reserved.length > 0 ? await git.line(["write-tree"]) : staged.tree,
    hasChanges: changes.length > reserved.length,
    failure:
      complaint === undefined
        ? undefined
        : { kind: "check-failed", message: "Git cannot add some of the files.", detail: complaint },
  };
}

interface Staged {
  tree: string;
  changes: Change[];
  complaint?: string;
}

async function stageAll({ repository }: Site, git: Git, base: string): Promise<Staged> {
  const args = ["add", "--all", "--ignore-errors", "--no-warn-embedded-repo"];
  const added = await git.attempt(args);
  // The workspace is the only copy of the work until this succeeds, so the run stops and keeps it.
  if (added.exitCode > 1 || DISK_FULL.test(added.stderr)) throw new GitError(args, added);
  const tree = await git.line(["write-tree"]);
  return {
    tree,
    changes: await diffTrees(repository, base, tree),
    complaint: added.exitCode === 0 ? undefined : added.stderr,
  };
}

/** What setup made and Pawl copied in is not the agent's work, even where nothing ignores it. */
function withExcludes({ repository, settings }: Site, workspace: Workspace, worktree: Worktree): Git {
  const paths = [...workspace.record.setupMade, ...settings.copies, ...settings.documents.keys()];
  if (paths.length === 0) return worktree.git;
  const usersOwn = (repository.excludesFile && readTextIfPresent(repository.excludesFile)) ?? "";
  const file = `${workspace.folder}.excludes`;
  writeFileSync(file, [usersOwn, ...paths.map(asIgnoreRule), ""].join("\n"));
  return worktree.git.with(asConfigArgs([`core.excludesFile=${file}`]));
}

function isReserved({ settings }: Site, path: string): boolean {
  const isAtOrUnder = (place: string): boolean => path === place || path.startsWith(`${place}/`);
  return (
    settings.reserved.some(isAtOrUnder) || settings.copies.includes(path) || settings.documents.has(path)
  );
}

/** Ignore rules do not hold back what an agent or a hook has already staged. */
function isSetupOutput(workspace: Workspace, { path, before }: Change): boolean {
  return before === undefined && workspace.isFromSetup(path);
}

/** Scaffolding tools run `git init`. Git would record such a folder as a bare pointer, and its files would be lost. */
async function absorbNestedRepositories(
  git: Git,
  worktree: Worktree,
  { changes, complaint }: Staged,
): Promise<boolean> {
  const pointers = changes.filter(
    ({ before, after }) => before?.mode !== SUBMODULE_MODE && after?.mode === SUBMODULE_MODE,
  );
  if (pointers.length === 0 && complaint === undefined) return false;

  const submodules = (await listSubmodules(worktree)).map(({ path }) => path);
  const unadded = await git.fields(["ls-files", "-z", "--others", "--exclude-standard"]);
  const nested = [...pointers.map(({ path }) => path), ...unadded.filter((path) => path.endsWith("/"))];
  for (const path of nested.filter((each) => !submodules.includes(each))) {
    await git.text(["update-index", "--force-remove", "--", path.replace(/\/$/, "")]);
    await removeFolder(join(worktree.folder, path, ".git"));
  }
  return true;
}
