import { basename, dirname } from "node:path";
import { parseManifest } from "../../config/package-manifest.ts";
import type { Check } from "../../core/contract.ts";
import { pathIn, scriptsOf, simpleCommands } from "./command-words.ts";
import { isTestCase, isTestPath } from "./test-paths.ts";

/** What a set of checks is made of, besides the tests. */
export interface Definitions {
  /** The scripts that the commands themselves run. */
  direct: Set<string>;
  /** Those, the build files, and whatever they run in turn. Some of that may be the product. */
  files: Set<string>;
  /** Names of `package.json` scripts that they run. */
  packageScripts: Set<string>;
  /** For each command that may run tests, the files of cases that it names. With none it may run any. */
  testRuns: string[][];
}

type ReadBaseFile = (path: string) => Promise<string | undefined>;

const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|npm-run-all)$/;
const SHELL_SCRIPT = /\.(ba|z)?sh$|^[^.]+$/;
const CHECKER_NAME = /test|check|verif|lint|valid|accept|suite|(^|\W)ci(\W|$)|(make|just)file$|taskfile\./i;
const TEST_RUNNER =
  /(?<!la)test|(?<!in)spec|e2e|smoke|check(?!out)|verif|lint|valid|accept|suite|^(jest|mocha|ava|bats|playwright|cypress|karma|phpunit|pest|tox|nox|biome|mvnw?|\S*gradlew?)$/i;
const SHELL_BUILTIN = /^(test|\[\[?|echo|printf)$/;
const PRODUCT_FOLDER = /(^|\/)(src|lib|app|cmd|pkg|dist)\//;
const EXAMINES_OUTPUT = /[^|]\|[^|]|\$\(|`/;
const BUILD_FILES = new Map([
  ["make", ["GNUmakefile", "makefile", "Makefile"]],
  ["just", ["justfile", "Justfile"]],
  ["task", ["Taskfile.yml", "Taskfile.yaml"]],
]);

export function looksLikeChecker(path: string): boolean {
  return CHECKER_NAME.test(path);
}

/** Follows the checks through package scripts, makefiles and shell scripts, as they are on the base. */
export async function traceDefinitions(checks: Check[], read: ReadBaseFile): Promise<Definitions> {
  const found: Definitions = { direct: new Set(), files: new Set(), packageScripts: new Set(), testRuns: [] };
  const followed = new Set<string>();

  async function follow(script: string, start: string | undefined, direct?: Set<string>): Promise<void> {
    let folder = start;
    for (const { words, line } of commandsOf(script)) {
      if (words[0] === "cd" && words[1] !== undefined) folder = pathIn(folder, words[1]);
      found.testRuns.push(...listTestRuns(words, folder));
      const buildFiles = words.flatMap((word) => BUILD_FILES.get(word) ?? []);
      for (const path of [...scriptsOf(words), ...buildFiles].map((name) => pathIn(folder, name))) {
        if (isProduct(path, line)) continue;
        direct?.add(path);
        await followFile(path, folder);
      }
      if (words.some((word) => PACKAGE_MANAGER.test(word))) await followPackageScripts(words, folder);
    }
  }

  async function followFile(path: string, folder: string | undefined): Promise<void> {
    if (found.files.has(path)) return;
    found.files.add(path);
    if (!SHELL_SCRIPT.test(basename(path)) || isTestPath(path)) return;
    await follow((await read(path))?.replace(/^\t[@-]+/gm, "") ?? "", folder);
  }

  async function followPackageScripts(words: string[], folder: string | undefined): Promise<void> {
    const path = pathIn(folder, "package.json");
    const scripts = new Map(Object.entries(parseManifest(await read(path))?.scripts ?? {}));
    const named = words.map((word) => (word === "t" ? "test" : word));
    for (const name of named.flatMap((word) => [word, `pre${word}`, `post${word}`])) {
      found.packageScripts.add(name);
      const script = scripts.get(name);
      if (script === undefined || followed.has(`${path}:${name}`)) continue;
      followed.add(`${path}:${name}`);
      await follow(script, dirname(path));
    }
  }

  for (const { command, folder } of checks) await follow(command, folder, found.direct);
  return found;
}

/** Whether the traced commands may run or load a test, or a test runner's configuration. */
export function reachesTest({ testRuns }: Definitions, path: string): boolean {
  return testRuns.some((named) => named.length === 0 || named.includes(path) || !isTestCase(path));
}

function listTestRuns(words: string[], folder: string | undefined): string[][] {
  const program = words.find((word) => word !== "if") ?? "";
  if (SHELL_BUILTIN.test(program) || !words.some((word) => TEST_RUNNER.test(word))) return [];
  return [words.filter(isTestCase).map((name) => pathIn(folder, name))];
}

function commandsOf(script: string): { words: string[]; line: string }[] {
  return script.split(/\n|&&|;/).flatMap((line) => simpleCommands(line).map((words) => ({ words, line })));
}

/** A check may run the very program that tasks are meant to change, and judge what it prints. */
function isProduct(path: string, line: string): boolean {
  return !looksLikeChecker(path) && (PRODUCT_FOLDER.test(path) || EXAMINES_OUTPUT.test(line));
}
