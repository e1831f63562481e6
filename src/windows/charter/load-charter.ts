import { dirname, resolve } from "node:path";
import { InputError, type Problem } from "../../core/errors.ts";
import type { Charter, CharterProblem, CharterRequest, Compilation } from "./charter.ts";
import { compileCharter } from "./compile-charter.ts";
import type { Context } from "./context.ts";
import { readFrontMatter } from "./front-matter.ts";
import { MAX_TENETS } from "./limits.ts";
import { readSource, type SourceText } from "./source-text.ts";
import { surveySurroundings } from "./surroundings.ts";

interface LoadOptions {
  /** When the window starts, for holding clock times against its length. */
  startsAt?: number;
  /** Supplies a source's text, for compiling an edit that is not on disk. */
  read?: typeof readSource;
}

/** Reads and compiles a charter and its tenets. Throws only when a file cannot be read or is over a limit. */
export async function loadCharter(request: CharterRequest, options: LoadOptions = {}): Promise<Compilation> {
  const { file, root } = request;
  const { read = readSource, startsAt } = options;
  const charter = read(file, "charter", root);
  const frontMatter = readFrontMatter(charter);
  const { settings } = frontMatter;
  const named = (settings.tenets ?? []).map((path) => resolve(dirname(file), path));
  const paths = [...new Set([...named, ...(request.tenets ?? [])])].filter((path) => path !== file);
  if (paths.length > MAX_TENETS)
    throw new InputError({
      message: `There are more than ${MAX_TENETS} tenets files.`,
      fix: "Join some of them.",
    });
  const tenets: SourceText[] = paths.map((path) => read(path, "tenets", root));

  const roles = Object.entries(settings.roles ?? {}).map(([name, actor]) => [name.toLowerCase(), actor]);
  const context: Context = {
    ...(await surveySurroundings(root)),
    root,
    file,
    tenets: paths,
    plan: choosePlan(request, settings.plan),
    timezone: settings.timezone,
    roles: Object.fromEntries(roles),
  };
  return compileCharter({ charter, frontMatter, tenets, context, startsAt });
}

/** The charter, or an `InputError` with every problem and its fix. `now` is when the window would start. */
export async function requireCharter(request: CharterRequest, now: number): Promise<Charter> {
  const { charter, problems } = await loadCharter(request, { startsAt: now });
  if (problems.length > 0) throw new InputError(problems.map(toInputProblem));
  return charter;
}

function choosePlan({ file, plan }: CharterRequest, inFrontMatter: string | undefined): Context["plan"] {
  if (plan !== undefined) return { path: plan, origin: "the command line" };
  if (inFrontMatter === undefined) return undefined;
  return { path: resolve(dirname(file), inFrontMatter), origin: "the front matter" };
}

function toInputProblem({ code, span, message, fixes: [best] }: CharterProblem): Problem {
  return {
    file: span.file,
    line: span.line,
    message: `${message} (${code})`,
    fix: `Write: ${best.text.trim()}`,
  };
}
