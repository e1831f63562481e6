import { Composer, type CST, type Document, isMap, isNode, isScalar, Lexer, Parser, visit } from "yaml";
import { messageOf } from "../core/errors.ts";

const DEEPEST_NESTING = 64;
const MOST_ALIASES = 2000;
export const MOST_PROBLEMS = 50;

interface YamlFault {
  offset: number;
  cause: string;
  fix: string;
}

export interface YamlOptions {
  /** The id `1.10` is not the number 1.1, and `007` is not 7. */
  keepsNumbersAsWritten?: boolean;
  /** A key whose value is all commented out counts as absent. */
  dropsEmptyKeys?: boolean;
}

/** Offsets in the document are those of the text. */
type Yaml = { document: Document; value: unknown } | { faults: YamlFault[] };

const SYNTAX_FIX =
  "Correct the YAML: indent with spaces, and quote a value that holds a colon or starts with a symbol.";
const ALIAS_FIX = "Quote a value that starts with *, or write out what it stands for.";

const FENCED = { offset: 0, cause: "It is inside a Markdown code fence", fix: "Remove the two ``` lines." };

class TooDeep extends Error {
  readonly offset: number;

  constructor(offset: number) {
    super(`It is nested deeper than the limit of ${DEEPEST_NESTING} levels`);
    this.offset = offset;
  }
}

/** Reads YAML or JSON that a person wrote, in time and memory that grow with its length. */
export function readYaml(text: string, options: YamlOptions = {}): Yaml {
  if (/^\s*```/.test(text)) return { faults: [FENCED] };
  try {
    // The library's own search for repeated keys is quadratic.
    const composer = new Composer({ merge: true, uniqueKeys: false });
    const [document, second] = composer.compose(readTokens(foldLookalikes(text)), true, text.length);
    if (document === undefined || second !== undefined) {
      const offset = second?.range[0] ?? 0;
      return { faults: [{ offset, cause: "It holds more than one document", fix: "Remove this --- line." }] };
    }
    const faults = [
      ...document.errors.map(({ pos, message }) => ({ offset: pos[0], cause: message, fix: SYNTAX_FIX })),
      ...findExcess(document),
    ];
    if (faults.length > 0) return { faults: faults.slice(0, MOST_PROBLEMS) };
    if (options.keepsNumbersAsWritten) keepNumbersAsWritten(document);
    const reviver = options.dropsEmptyKeys ? (_: unknown, each: unknown) => each ?? undefined : undefined;
    return { document, value: document.toJS({ maxAliasCount: MOST_ALIASES + 1, reviver }) };
  } catch (error) {
    if (error instanceof TooDeep)
      return {
        faults: [{ offset: error.offset, cause: error.message, fix: "Look for an unclosed bracket." }],
      };
    // Aliases expand without bound.
    return { faults: [{ offset: 0, cause: messageOf(error), fix: ALIAS_FIX }] };
  }
}

/** Where a key or an item is written or, if it is missing, the nearest one that holds it. */
export function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const above = path.slice(0, -1);
  const parent = document.getIn(above, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, above);
}

/** What pasting, old editors and East Asian keyboards leave in place of YAML's own marks. Each keeps its length. */
function foldLookalikes(text: string): string {
  return text
    .replaceAll("\u00a0", " ")
    .replace(/\r(?!\n)/g, "\n")
    .replace(/^([ \u3000-]*\w+)：(?=\s|$)/gm, "$1:")
    .replace(/(?:^|[:-])[ \u3000]+/gm, (spaces) => spaces.replaceAll("\u3000", " "));
}

/** The composer recurses, so depth is refused before it sees any. */
function* readTokens(text: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > DEEPEST_NESTING) throw new TooDeep(parser.offset);
  }
  yield* parser.end();
}

function findExcess(document: Document): YamlFault[] {
  const faults: YamlFault[] = [];
  const anchors = new Set<string | undefined>();
  let aliases = 0;
  visit(document, {
    Value(_key, { anchor }) {
      anchors.add(anchor);
    },
    Alias(_key, { range, source }, parents) {
      const offset = range?.[0] ?? 0;
      if (++aliases === MOST_ALIASES + 1)
        faults.push({
          offset,
          cause: `It has more than the limit of ${MOST_ALIASES} aliases`,
          fix: ALIAS_FIX,
        });
      if (!anchors.has(source))
        faults.push({ offset, cause: `The alias *${source} has no anchor`, fix: ALIAS_FIX });
      if (parents.some((parent) => "anchor" in parent && parent.anchor === source))
        faults.push({ offset, cause: `The alias *${source} is inside its own anchor`, fix: ALIAS_FIX });
    },
    Map(_key, { anchor, items }) {
      anchors.add(anchor);
      const seen = new Set<unknown>();
      for (const { value, range } of items.map(({ key }) => key).filter(isScalar)) {
        if (seen.has(value))
          faults.push({
            offset: range?.[0] ?? 0,
            cause: `The key ${value} is there twice`,
            fix: "Keep one.",
          });
        seen.add(value);
      }
    },
  });
  return faults;
}

function keepNumbersAsWritten(document: Document): void {
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === "number" && String(node.value) !== node.source) node.value = node.source;
    },
  });
}
