import { posix } from "node:path";
import { findCodeSpans, withoutAsides, withoutCode } from "./inline.ts";

const EXTENSION =
  /\.(?:[cm]?[jt]sx?|jsonc?|ya?ml|toml|mdx?|txt|py|go|rs|rb|java|kts?|swift|c|h|cc|cpp|hpp|cs|php|sh|sql|s?css|html|vue|svelte|xml|ini|cfg|lock|env|exs?|dart|proto|prisma|tf|csv|gradle)$/;
const BARE_NAME =
  /^(?:\.[a-z][\w.-]*|Makefile|Dockerfile|Gemfile|Rakefile|Justfile|Procfile|LICENSE|README|CHANGELOG)$/;
const PATH_CHARACTERS = /^[\p{L}\p{M}\d_.*?/@+$~{}[\](),-]+$/u;
const PRODUCT_NAME = /^(?:node|next|nuxt|vue|react|three|chart|express|d3|nest)\.js$/i;

/** The files in one entry of a Files field, such as "Modify: `a.ts:10-20` (the parser)" or "a.ts, b.ts". */
export function readListedFiles(entry: string): string[] {
  const spans = findCodeSpans(entry);
  if (spans.length === 0) {
    const items = withoutAsides(entry.replace(/\[([^[\]]*)\]\([^()]*\)/g, "$1")).split(
      /[,;、，](?![^{}]{0,100}\})|\sand\s/,
    );
    return items.flatMap((item) => {
      const [first = "", ...rest] = item.trim().split(/\s+/).map(cleanName);
      return rest.length === 0 ? [first].filter(couldBePath) : [first, ...rest].filter(isSurelyPath);
    });
  }
  // After a bracket or a dash comes an explanation, whose code is not the list's.
  const explained = spans.findIndex(
    (span, index) => index > 0 && /[(（—–]|\s-\s/.test(span.before) && !/[)）]/.test(span.before),
  );
  return spans.slice(0, explained < 0 ? undefined : explained).flatMap(({ code, before }, index) => {
    const name = cleanName(code);
    const isListed = index === 0 ? before.trim() === "" : /^[\s,、]*(?:and\s*)?$/.test(before);
    const fits = isListed
      ? !/^[-<]|\(\)|:\/\//.test(name) && (!name.includes(" ") || EXTENSION.test(name))
      : isSurelyPath(name);
    return fits && name !== "" ? [name] : [];
  });
}

/** The files that a sentence names in passing. */
export function findNamedFiles(sentence: string): string[] {
  const quoted = findCodeSpans(sentence).map((span) => span.code);
  const words = withoutCode(sentence).split(/[\s、，。（）：]+/);
  const names = [...quoted, ...words].filter((word) => /[./]|file$/.test(word)).map(cleanName);
  const paths = names.filter(isSurelyPath);
  // In "Create `User.kt` in `src/User.kt`" the first is the same file.
  const baseNames = new Set(paths.filter((path) => path.includes("/")).map((path) => posix.basename(path)));
  return paths.filter((path) => !baseNames.has(path));
}

/** Relative to the repository's root, and each once. Names outside the repository are dropped. */
export function toRepositoryPaths(names: string[], checkout?: string): string[] {
  const paths = names.map((name) => {
    const inCheckout = checkout !== undefined && posix.isAbsolute(name);
    return posix.normalize(inCheckout ? posix.relative(checkout, name) : name.replaceAll("\\", "/"));
  });
  return [...new Set(paths.filter((path) => !/^(?:[/~$]|\.\.(?:\/|$)|\.\/?$)/.test(path)))];
}

function cleanName(word: string): string {
  return word
    .slice(0, 1000)
    .replace(/^(?:["'“]|\((?![^()]*\)\/))+|["'”).,;:]{1,4}$/g, "")
    .replace(/(?::L?\d|#L\d|::|(?<=\.\w{1,6}):).*$/, "");
}

function couldBePath(name: string): boolean {
  return (
    PATH_CHARACTERS.test(name) && !/^n\/a$/i.test(name) && (/\/|.\.\w/.test(name) || BARE_NAME.test(name))
  );
}

function isSurelyPath(written: string): boolean {
  // Mixed case is a name in code, such as `sync.Lock`. All capitals may be a whole plan's style.
  const name = written === written.toUpperCase() ? written.toLowerCase() : written;
  if (!couldBePath(name) || PRODUCT_NAME.test(name) || name.startsWith("@")) return false;
  const isDeepFile = /^[^.]*\/.*\.[a-z]\w{0,7}$/.test(name);
  const isFolder = /\w\/(?:\*{1,2})?$/.test(name);
  return (
    (EXTENSION.test(name) && !/^\.\w+$/.test(name)) ||
    isDeepFile ||
    isFolder ||
    /^[A-Z]\w+file$|^\.(?:env|\w+ignore|\w+rc)\b/.test(name)
  );
}
