import { basename, dirname } from "node:path";
import { parseManifest } from "../../config/package-manifest.ts";
import type { Check } from "../../core/contract.ts";
import { pathIn, scriptOf, simpleCommands } from "./command-words.ts";

/** What a set of checks is made of, besides the tests. */
export interface Definitions {
  /** Scripts and build files that they run. */
  files: Set<string>;
  /** Names of `package.json` scripts that they run. */
  packageScripts: Set<string>;
}

export type ReadBaseFile = (path: string) => Promise<string | undefined>;

const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|npm-run-all)$/;
const SHELL_SCRIPT = /\.(ba|z)?sh$|^[^.]+$/;
const CHECKER_NAME = /test|check|verif|lint|valid|accept|(^|\W)ci(\W|$)/i;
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
  const found: Definitions = { files: new Set(), packageScripts: new Set() };
  const followed = new Set<string>();

  async function follow(script: string, start: string | undefined, isDirect: boolean): Promise<void> {
    let folder = start;
    for (const words of simpleCommands(script)) {
      if (words[0] === "cd" && words[1] !== undefined) folder = pathIn(folder, words[1]);
      const file = scriptOf(words);
      // What a test script runs may be the product itself, which tasks are meant to change.
      if (file !== undefined && (isDirect || looksLikeChecker(file)))
        await followFile(pathIn(folder, file), folder);
      for (const name of words.flatMap((word) => BUILD_FILES.get(word) ?? []))
        await followFile(pathIn(folder, name), folder);
      if (words.some((word) => PACKAGE_MANAGER.test(word))) await followPackageScripts(words, folder);
    }
  }

  async function followFile(path: string, folder: string | undefined): Promise<void> {
    if (found.files.has(path)) return;
    found.files.add(path);
    if (SHELL_SCRIPT.test(basename(path)))
      await follow((await read(path))?.replace(/^\t[@-]+/gm, "") ?? "", folder, false);
  }

  async function followPackageScripts(words: string[], folder: string | undefined): Promise<void> {
    const path = pathIn(folder, "package.json");
    const scripts = new Map(Object.entries(parseManifest(await read(path))?.scripts ?? {}));
    for (const name of words
      .map((word) => (word === "t" ? "test" : word))
      .flatMap((word) => [word, `pre${word}`, `post${word}`])) {
      found.packageScripts.add(name);
      const script = scripts.get(name);
      if (script === undefined || followed.has(`${path}:${name}`)) continue;
      followed.add(`${path}:${name}`);
      await follow(script, dirname(path), true);
    }
  }

  for (const { command, folder } of checks) await follow(command, folder, true);
  return found;
}
