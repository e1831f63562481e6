import { basename } from "node:path";
import picomatch from "picomatch";
import type { Check, Contract } from "../../core/contract.ts";
import type { Repository } from "../../git/repository.ts";
import { type Change, editTree, readFileAt, type TreeEntry, writeBlob } from "../../git/trees.ts";
import type { Work } from "../state/task-record.ts";
import { type Definitions, looksLikeChecker, reachesTest, traceDefinitions } from "./check-definitions.ts";
import { restoreManifest } from "./original-manifest.ts";
import { isTestPath } from "./test-paths.ts";

const RUNNER_CONFIG =
  /^((vitest|vite|jest|playwright|karma|ava|cypress|eslint)\.(config|workspace|conf)\..+|\.mocharc.*|\.eslintrc.*|\.eslintignore|biome\.jsonc?|pytest\.ini|tox\.ini|setup\.cfg|conftest\.py|\.rspec|phpunit\.xml.*|\.npmrc|bunfig\.toml)$/;

interface Subject {
  work: Work;
  changes: Change[];
  contract: Contract;
  repositoryChecks: Check[];
}

/**
 * The task's tree with the base version of each test and check definition that it changed without leave.
 * Undefined when there is none.
 */
export async function restoreOriginalChecks(
  repository: Repository,
  { work, changes, contract, repositoryChecks }: Subject,
): Promise<{ tree: string; paths: string[] } | undefined> {
  // New files can weaken a check only as configuration.
  const relevant = changes.filter(
    ({ path, before }) => before !== undefined || isConfig(path) || /makefile$/i.test(path),
  );
  if (relevant.length === 0) return undefined;
  const read = (path: string): Promise<string | undefined> => readFileAt(repository, work.base, path);
  const shared = await traceDefinitions(repositoryChecks, read);
  const own = await traceDefinitions(contract.checks, read);
  const scripts = new Set([...shared.packageScripts, ...own.packageScripts]);

  const edits: { path: string; entry: TreeEntry | undefined }[] = [];
  for (const change of relevant) {
    const { path, before, after } = change;
    if (
      basename(path) === "package.json" &&
      before !== undefined &&
      after !== undefined &&
      !isTestPath(path)
    ) {
      const restored = restoreManifest(
        await read(path),
        await readFileAt(repository, work.tree, path),
        scripts,
      );
      if (restored !== undefined)
        edits.push({ path, entry: { mode: after.mode, id: await writeBlob(repository, restored) } });
    } else if (needsOriginal(change, contract, shared, own)) {
      edits.push({ path, entry: before });
    }
  }
  if (edits.length === 0) return undefined;
  return { tree: await editTree(repository, work.tree, edits), paths: edits.map(({ path }) => path) };
}

/** The same, for only what these checks are made of or may run. */
export async function restoreOriginalsOf(
  repository: Repository,
  { work, changes, contract }: Omit<Subject, "repositoryChecks">,
  checks: Check[],
): ReturnType<typeof restoreOriginalChecks> {
  const definitions = await traceDefinitions(checks, (path) => readFileAt(repository, work.base, path));
  const isReached = ({ path }: Change): boolean =>
    definitions.files.has(path) || !(isTestPath(path) || isConfig(path)) || reachesTest(definitions, path);
  return restoreOriginalChecks(repository, {
    work,
    changes: changes.filter(isReached),
    contract: { ...contract, checks: [] },
    repositoryChecks: checks,
  });
}

function isConfig(path: string): boolean {
  return RUNNER_CONFIG.test(basename(path));
}

function needsOriginal(
  { path, before, after }: Change,
  contract: Contract,
  shared: Definitions,
  own: Definitions,
): boolean {
  const isNamed = names(contract.files, path);
  if (before === undefined) {
    // `make` prefers a new GNUmakefile to the Makefile that defines the check.
    return !isNamed && (isConfig(path) || (shared.files.has(path) && basename(path) !== "Makefile"));
  }
  if (after === undefined && names(contract.deletes, path))
    return shared.files.has(path) && !isTestPath(path);
  if (isConfig(path)) return true;
  if (isTestPath(path)) return after === undefined || !names(contract.files.filter(isTestPath), path);
  if (!shared.files.has(path) && !own.files.has(path)) return false;
  // Unless a repository check is that very script, a program that the task names is what the task builds.
  return shared.direct.has(path) || looksLikeChecker(path) || !(isNamed || contract.title.includes(path));
}

/** Whether the task only added lines to tests: it cannot have taken a failing one out. */
export async function onlyAddsToTests(
  { git }: Repository,
  original: { tree: string; paths: string[] },
  work: Work,
): Promise<boolean> {
  const counts = await git.fields(["diff-tree", "-r", "-z", "--numstat", original.tree, work.tree]);
  return original.paths.every(isTestPath) && counts.every((line) => /^\d+\t0\t/.test(line));
}

function names(patterns: string[], path: string): boolean {
  return patterns.some((pattern) => {
    const place = pattern.replace(/\/$/, "");
    return place === path || path.startsWith(`${place}/`) || picomatch.isMatch(path, pattern, { dot: true });
  });
}
