import type { Config } from "../../config/config-schema.ts";
import { DETECTION_READS, type DetectedCommands, detectCommands } from "../../config/detect-commands.ts";
import { hasTestScript, parseManifest } from "../../config/package-manifest.ts";
import type { Check } from "../../core/contract.ts";
import { pathIn } from "../../engine/judging/command-words.ts";
import { branchRef, resolveCommit } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { readFileAt } from "../../git/trees.ts";

export interface ProjectCommands {
  checks: Check[];
  /** As it is on the base. Unless the user has named one, each tree's own is detected. */
  setup?: Check;
  /** The start folder, when the project is there and not at the root. */
  projectFolder?: string;
}

/** The repository's checks and setup: from flags or the config, else from what the target has committed. */
export async function chooseChecks(
  repository: Repository,
  config: Config,
  target: string | undefined,
): Promise<ProjectCommands> {
  const base =
    (target && (await resolveCommit(repository, branchRef(target)))) ??
    (await resolveCommit(repository, "HEAD"));
  const { detected, folder } = await findProject(repository, base);
  const detectedSetup = detected.setup === undefined ? undefined : { command: detected.setup, folder };
  return {
    checks:
      config.checks?.map((command) => ({ command })) ??
      detected.checks.map((command) => ({ command, folder })),
    setup: config.setup === undefined ? detectedSetup : { command: config.setup },
    projectFolder: folder,
  };
}

async function findProject(
  repository: Repository,
  base: string | undefined,
): Promise<{ detected: DetectedCommands; folder?: string }> {
  if (base === undefined) return { detected: { checks: [] } };
  const isEmpty = ({ checks, setup }: DetectedCommands): boolean =>
    checks.length === 0 && setup === undefined;
  const atRoot = await detectAt(repository, base, "");
  if (!isEmpty(atRoot) || repository.prefix === "") return { detected: atRoot };
  const atStart = await detectAt(repository, base, repository.prefix);
  return { detected: atStart, folder: isEmpty(atStart) ? undefined : repository.prefix };
}

async function detectAt(repository: Repository, commit: string, folder: string): Promise<DetectedCommands> {
  // An uncommitted start folder has no listing.
  const { stdout } = await repository.git.attempt(["ls-tree", "-z", "--name-only", `${commit}:${folder}`]);
  const names = new Set(stdout.split("\0"));
  const contents = new Map<string, string | undefined>();
  for (const name of DETECTION_READS.filter((each) => names.has(each))) {
    contents.set(name, await readFileAt(repository, commit, pathIn(folder, name)));
  }
  const isMonorepo =
    names.has("pnpm-workspace.yaml") || parseManifest(contents.get("package.json"))?.workspaces !== undefined;
  return detectCommands({
    has: (name) => names.has(name),
    read: (name) => contents.get(name),
    hasTestedPackage: isMonorepo && (await hasTestedPackage(repository, commit, folder)),
  });
}

async function hasTestedPackage(repository: Repository, commit: string, folder: string): Promise<boolean> {
  const paths = await repository.git.fields(["ls-tree", "-r", "-z", "--name-only", `${commit}:${folder}`]);
  for (const path of paths.filter((each) => each.endsWith("/package.json"))) {
    if (hasTestScript(parseManifest(await readFileAt(repository, commit, pathIn(folder, path))))) return true;
  }
  return false;
}
