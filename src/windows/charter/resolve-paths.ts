import { dirname, posix, resolve } from "node:path";
import { isGlob } from "../../core/paths.ts";
import { listSome } from "../../core/text.ts";
import { toRepositoryPaths } from "../../plans/text/file-names.ts";
import type { Context, Resolved } from "./context.ts";
import { Flaw } from "./flaw.ts";
import { nameFrom } from "./source-text.ts";
import { asCode, CODE, type Wording } from "./wording.ts";

const BEFORE_NAME =
  /^(?:(?:anything|any files?|files?) (?:in|under|inside|matching) )?(?:the |any |our |my )?(?:(?:folder|directory|file) )?/i;
const AFTER_NAME = / (?:folders?|director(?:y|ies)|dir|files?)$/i;
const PATH_LIKE = /^[^\s"⟦]*(?:\/|\.\w)[^\s"⟦]*$/;

/** The name in "the migrations folder", and whether the author wrote it as a path. */
function readName(phrase: string, wording: Wording): { name: string; isPath: boolean } {
  const word = phrase
    .replace(BEFORE_NAME, "")
    .replace(AFTER_NAME, "")
    .replace(/^"(.*)"$/, "$1");
  const code = wording.codeOf(word);
  return { name: code ?? wording.restore(word), isPath: code !== undefined || PATH_LIKE.test(word) };
}

/** The globs for one thing that must not be modified. */
export function resolveGuarded(phrase: string, wording: Wording, context: Context): Resolved<string[]> {
  const { name, isPath } = readName(phrase, wording);
  if (isPath) return widenPattern(name, context);
  const found = findNamed(name, context.paths);
  if (found.length > 0) return { value: found.map(toGlob), resolutions: [describe(`"${name}"`, found)] };
  const [named] = new RegExp(`(?<= (?:in|at|under) )${CODE}$`).exec(phrase) ?? [];
  const guess = /^[\p{L}\d_-]+$/u.test(name) ? asCode(`**/${name}/**`) : named;
  const rewrite = guess === undefined ? undefined : { from: phrase, to: guess };
  throw new Flaw(
    "no-check",
    `No file or folder here is named "${name}". Give its path in backticks.`,
    rewrite,
  );
}

/** A guard that matches nothing protects nothing, so a name that is not at the root is looked for below it. */
export function widenPattern(written: string, { root, paths }: Context): Resolved<string[]> {
  const pattern = toPath(written, root).replace(/\/$/, "");
  const stem = pattern.replace(/\/\*\*$/, "");
  if (isGlob(stem)) return { value: [pattern.includes("/") ? pattern : `**/${pattern}`], resolutions: [] };
  const exact = paths.find((path) => path === stem || path === `${stem}/`);
  if (exact !== undefined) return { value: [toGlob(exact)], resolutions: [] };

  const found = findNamed(stem, paths);
  const asWritten = toGlob(stem === pattern ? stem : `${stem}/`);
  const note = found.length > 0 ? describe(asCode(written), found) : `nothing matches ${asCode(written)} yet`;
  return { value: [asWritten, ...found.map(toGlob)], resolutions: [note] };
}

/** The one file that is to be written or recited. */
export function resolveFile(phrase: string, wording: Wording, context: Context): Resolved<string> {
  const { name, isPath } = readName(phrase, wording);
  if (isPath && !isGlob(name) && !name.endsWith("/"))
    return { value: toPath(name, context.root), resolutions: [] };

  const [found, ...others] = findFiles(name.replace(/^this /i, "").toLowerCase(), context);
  if (found !== undefined && others.length === 0)
    return { value: found, resolutions: [describe(`"${name}"`, [found])] };
  const guess = found ?? (/^[\w-]+$/.test(name) ? `${name}.md` : undefined);
  const rewrite = guess === undefined ? undefined : { from: phrase, to: asCode(guess) };
  throw new Flaw(
    "no-check",
    `"${name}" does not name exactly one file. Give its path in backticks.`,
    rewrite,
  );
}

function findFiles(name: string, { root, file, tenets, plan, paths }: Context): string[] {
  if (name === "charter") return [nameFrom(root, file)];
  if (name === "tenets" && tenets.length > 0) return tenets.map((path) => nameFrom(root, path));
  if (name === "plan" && plan !== undefined) return [nameFrom(root, plan.path)];
  return paths.filter((path) => !path.includes("/") && posix.parse(path).name.toLowerCase() === name);
}

/** The plan's absolute path. `written` is missing in "run this plan". */
export function resolvePlan(phrase: string, written: string | undefined, context: Context): Resolved<string> {
  const { root, file, plan, paths } = context;
  const beside = (name: string): string => nameFrom(root, resolve(dirname(file), name));
  if (written !== undefined) {
    const isBeside = !paths.includes(posix.normalize(written)) && paths.includes(beside(written));
    return { value: resolve(root, isBeside ? beside(written) : written), resolutions: [] };
  }
  if (plan !== undefined) {
    const note = `${describe(`"${phrase}"`, [nameFrom(root, plan.path)])}, from ${plan.origin}`;
    return { value: plan.path, resolutions: [note] };
  }
  const usual = ["plan.md", beside("plan.md").toLowerCase()];
  const [found, ...others] = paths.filter(
    (path) => usual.includes(path.toLowerCase()) && resolve(root, path) !== file,
  );
  if (found !== undefined && others.length === 0)
    return { value: resolve(root, found), resolutions: [describe(`"${phrase}"`, [found])] };
  const rewrite = { from: phrase, to: `the plan ${asCode(found ?? "plan.md")}` };
  throw new Flaw("no-executor", "No plan is given. Pass --plan, or name the plan's file.", rewrite);
}

function toPath(written: string, root: string): string {
  // A slash in front is the repository's root, as in .gitignore.
  const name = written.startsWith(`${root}/`) ? written : written.replace(/^\//, "");
  const [path] = toRepositoryPaths([name], root);
  if (path !== undefined && !path.startsWith("!")) return path;
  throw new Flaw("no-check", `${asCode(written)} is not a path inside the repository.`);
}

function findNamed(name: string, paths: string[]): string[] {
  const ending = `/${name.normalize("NFKC").toLowerCase()}`;
  return paths.filter((path) =>
    `/${path.replace(/\/$/, "")}`.normalize("NFKC").toLowerCase().endsWith(ending),
  );
}

function toGlob(path: string): string {
  return path.replace(/[()[\]{}*?!|]/g, "\\$&").replace(/\/$/, "/**");
}

function describe(words: string, paths: string[]): string {
  return `${words} is ${listSome(paths.map(asCode))}`;
}
