import { constants, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { detectCommands } from "../../config/detect-commands.ts";
import { findScriptRunner } from "../../config/detect-node.ts";
import { loadConfig } from "../../config/load-config.ts";
import { isPlaceholderScript, parseManifest } from "../../config/package-manifest.ts";
import type { ProjectFolder } from "../../config/project-folder.ts";
import { Git } from "../../git/git.ts";
import { readTextIfPresent } from "../../process/files.ts";

/** What plain words in a charter can refer to. */
export interface Surroundings {
  /** Relative to the root. Folders end in a slash. */
  paths: string[];
  /** The scripts and make targets that the repository defines. */
  scripts: { name: string; command: string }[];
  /** The repository's checks, which are what "the tests" means. */
  checks: string[];
  sinks: string[];
}

export async function surveySurroundings(root: string): Promise<Surroundings> {
  const [paths, config] = await Promise.all([listPaths(root), loadConfig(root)]);
  const known = new Set(paths);
  const folder: ProjectFolder = {
    has: (name) => known.has(name) || known.has(`${name}/`),
    read: (name) => readTextIfPresent(join(root, name)),
  };
  return {
    paths,
    scripts: [...listPackageScripts(folder), ...listMakeTargets(folder), ...listShellScripts(root, paths)],
    checks: config.checks ?? detectCommands(folder).checks,
    sinks: Object.keys(config.sinks ?? {}),
  };
}

/** Outside a repository only the top of the folder counts, since it may be a whole disk. */
async function listPaths(root: string): Promise<string[]> {
  const top = readdirSync(root, { withFileTypes: true })
    .filter(({ name }) => name !== ".git")
    .map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
  const listed = await new Git(root).attempt([
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ]);
  const paths = new Set(top);
  for (const file of listed.exitCode === 0 ? listed.stdout.split("\0").slice(0, -1) : []) {
    paths.add(file);
    for (const { index } of file.matchAll(/\//g)) paths.add(file.slice(0, index + 1));
  }
  return [...paths].sort();
}

function listPackageScripts(folder: ProjectFolder): Surroundings["scripts"] {
  const manifest = parseManifest(folder.read("package.json"));
  if (manifest === undefined) return [];
  const runner = findScriptRunner(folder, manifest);
  return Object.entries(manifest.scripts ?? {})
    .filter(([name, script]) => /^\w[\w:.-]*$/.test(name) && !isPlaceholderScript(script))
    .map(([name]) => ({ name, command: `${runner} ${name}` }));
}

function listMakeTargets(folder: ProjectFolder): Surroundings["scripts"] {
  const makefile = folder.read("GNUmakefile") ?? folder.read("makefile") ?? folder.read("Makefile") ?? "";
  const names = [...makefile.matchAll(/^(\w[\w -]*):(?!:?=)/gm)].flatMap(([, list = ""]) =>
    list.trim().split(/ +/),
  );
  // Beside a file of its name a target may be "up to date", and pass on nothing.
  return [...new Set(names)].map((name) => ({
    name,
    command: folder.has(name) ? `make --always-make ${name}` : `make ${name}`,
  }));
}

function listShellScripts(root: string, paths: string[]): Surroundings["scripts"] {
  return paths.flatMap((path) => {
    const [, name] = /^(?:(?:scripts?|bin|tools|tests?)\/)?(\w[\w-]*)\.sh$/.exec(path) ?? [];
    return name === undefined ? [] : [{ name, command: commandOfScript(root, path) }];
  });
}

function commandOfScript(root: string, path: string): string {
  const file = join(root, path);
  const mode = statSync(file, { throwIfNoEntry: false })?.mode;
  if (mode === undefined || mode & constants.S_IXUSR) return `./${path}`;
  return `${/^#!.*\bbash\b/.test(readTextIfPresent(file) ?? "") ? "bash" : "sh"} ${path}`;
}
