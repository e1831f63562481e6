import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { detectCommands, SETUP_INPUTS } from "../../config/detect-commands.ts";
import { type Check, describeCheck } from "../../core/contract.ts";
import { digestOf } from "../../core/digest.ts";
import type { Failure } from "../../core/failure.ts";
import { withStandInRepository } from "../../git/stand-in.ts";
import { checkOutSubmodules, listSubmodules, openSubmodules } from "../../git/submodules.ts";
import type { Worktree } from "../../git/worktree.ts";
import { listFolder, readTextIfPresent } from "../../process/files.ts";
import { succeeded } from "../../process/jobs/job.ts";
import { pathIn, simpleCommands } from "../judging/command-words.ts";
import type { Workspace } from "../workspaces/workspace.ts";
import { listSetupOutput } from "./setup-output.ts";
import { runCommand, type Site } from "./site.ts";

// A key that no inputs have, so that setup runs again.
const FAILED_SETUP = "failed";

export interface Prepared {
  worktree: Worktree;
  /** Its `paths` are setup's inputs, beyond the usual lockfiles. */
  setupFailure?: Failure;
}

/** Leaves the workspace holding only the commit, what setup made and the copy list. */
export async function prepareWorkspace(
  site: Site,
  workspace: Workspace,
  commit: string,
  signal: AbortSignal,
): Promise<Prepared> {
  const worktree = await workspace.reset(commit);
  const setup = site.settings.setup ?? detectSetup(site, workspace);
  const setupKey = setup && (await keyOf(worktree, setup));
  const isStale =
    setupKey !== workspace.record.setupKey ||
    workspace.record.setupMade.some((path) => !existsSync(join(workspace.folder, path)));
  if (isStale) {
    const hadOutput = workspace.record.setupMade.length > 0;
    workspace.remember({ setupKey: undefined, setupMade: [] });
    if (hadOutput) await worktree.clean([]);
  }

  const complaint = await checkOutSubmodules(site.repository.root, worktree, workspace.record.setupMade);
  if (complaint !== undefined) {
    const paths = (await listSubmodules(worktree)).map(({ path }) => path);
    const fix = "Run `git submodule update --init --recursive` in your checkout.";
    return {
      worktree,
      setupFailure: {
        kind: "setup-failed",
        message: "A submodule could not be checked out.",
        detail: complaint,
        fix,
        paths,
      },
    };
  }
  copyListed(site, workspace);
  if (setup === undefined || !isStale) return { worktree };

  const result = await withStandInRepository(site.repository, worktree, () =>
    runCommand(site, workspace, { ...setup, isConfinable: true }, signal),
  );
  // Setup may have rewritten a lockfile, and that is no part of the commit.
  await worktree.checkOut(commit);
  for (const submodule of await openSubmodules(worktree)) await submodule.worktree.checkOut("HEAD");
  // What a failed setup leaves must not land either, and an agent may work here to mend it.
  const setupMade = await listSetupOutput(worktree, site.settings.copies);
  workspace.remember({ setupKey: succeeded(result) ? setupKey : FAILED_SETUP, setupMade });
  return succeeded(result) ? { worktree } : { worktree, setupFailure: describeFailure(setup, result.tail) };
}

/** From the tree itself, as a task may add the project's first dependency. */
function detectSetup({ settings }: Site, workspace: Workspace): Check | undefined {
  const folder = join(workspace.folder, settings.projectFolder ?? "");
  const names = listFolder(folder);
  const has = (name: string): boolean => names.includes(name);
  const { setup } = detectCommands({
    has,
    read: (name) => (has(name) ? readTextIfPresent(join(folder, name)) : undefined),
  });
  return setup === undefined ? undefined : { command: setup, folder: settings.projectFolder };
}

/** The words of the command that could be files of the repository. */
function namedInputs({ command, folder }: Check): string[] {
  const words = simpleCommands(command)
    .flat()
    .filter((word) => /^[^/-].*[./]/.test(word));
  return words.map((word) => pathIn(folder, word)).filter((path) => !path.startsWith(".."));
}

async function keyOf({ git }: Worktree, setup: Check): Promise<string> {
  const pathspecs = [
    ...SETUP_INPUTS.map((name) => `:(glob)**/${name}`),
    ...namedInputs(setup).map((path) => `:(literal)${path}`),
  ];
  return digestOf([
    setup.command,
    setup.folder,
    await git.text(["ls-files", "-z", "--stage", "--", ...pathspecs]),
  ]);
}

function describeFailure(setup: Check, detail: string): Failure {
  const fix =
    "Make that command work on a fresh clone, name another with --setup, or pass what it lacks with --copy.";
  return {
    kind: "setup-failed",
    message: `Setup \`${describeCheck(setup)}\` failed.`,
    detail,
    fix,
    paths: namedInputs(setup),
  };
}

function copyListed({ settings, repository }: Site, workspace: Workspace): void {
  for (const path of settings.copies) {
    const source = join(repository.root, path);
    if (existsSync(source))
      cpSync(source, vacantPath(workspace, path), { dereference: true, recursive: true });
  }
}

export function placeDocuments({ settings }: Site, workspace: Workspace): void {
  for (const [path, content] of settings.documents) writeFileSync(vacantPath(workspace, path), content);
}

/** Clears the path first, so that a symbolic link there is not written through. */
function vacantPath(workspace: Workspace, path: string): string {
  const file = join(workspace.folder, path);
  rmSync(file, { force: true, recursive: true });
  mkdirSync(dirname(file), { recursive: true });
  return file;
}
