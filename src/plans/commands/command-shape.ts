import { isKnownProgram, VERIFIES } from "./programs.ts";
import { splitShell } from "./split-shell.ts";

/** How much a piece of code looks like a command, most first. A `word` may as well be an identifier. */
type Shape = "verifier" | "known" | "unknown" | "word";

const PROGRAM_NAME = /^(?:[a-z_.~/$[!][\w./~${}:+[-]*|''|\w+=.*|R|Rscript|7z|:|[A-Z]\w*\/\S+)$/;
const SOURCE_CODE =
  /^(?!\[|test )\S+ (?:[:=!]?==?|=>) |^(?:const|let|var|import|def|class|function|return|new) /;
const DATA_FILE = /\.[A-Za-z]\w*(?::[\d-]+)?$|\/$/;
const SCRIPT_PATH = /^(?:\.{1,2}\/|~\/|(?:\S*\/)?bin\/)[^.\s]*\w$|\.(?:sh|bash|bats)$/;
/** Shell words that are also values or plain English. */
const AMBIGUOUS_WORD = /^(?:true|false|test|exit|diff|cmp|make|!|\[)$/;

/** `undefined` when the code is plainly something else, such as a file's name or a function call. */
export function shapeOfCode(code: string): Shape | undefined {
  const segments = splitShell(code).map((segment) => segment.text);
  const [first = ""] = segments;
  const [program = ""] = first.split(" ", 1);
  if (SOURCE_CODE.test(first) || !PROGRAM_NAME.test(program)) return undefined;
  if (!/\s/.test(code) && segments.length === 1) return shapeOfWord(program);
  if (segments.some((segment) => VERIFIES.test(segment))) return "verifier";
  return segments.some(isKnownProgram) || SCRIPT_PATH.test(program) ? "known" : "unknown";
}

/** Whether a lone word runs as it stands, even with no backticks to mark it. */
export function isRunnableWord(word: string): boolean {
  return AMBIGUOUS_WORD.test(word) || SCRIPT_PATH.test(word);
}

function shapeOfWord(word: string): Shape | undefined {
  if (SCRIPT_PATH.test(word))
    return /^\.{1,2}\/.*sh$|^\.\/[^/]+$|(?:^|\/)(?:bin|scripts)\//.test(word) ? "known" : "word";
  if (DATA_FILE.test(word)) return /^\.\/.*\.(?:[cm]?[jt]s|py|rb|pl)$/.test(word) ? "word" : undefined;
  return VERIFIES.test(word) && !AMBIGUOUS_WORD.test(word) && !word.includes("/") ? "verifier" : "word";
}
