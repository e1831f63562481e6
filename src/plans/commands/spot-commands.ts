import { type CodeSpan, findCodeSpans } from "../text/inline.ts";
import { announcesFailure, readExpectation } from "./expectation.ts";
import type { Mention } from "./mention.ts";
import { isKnownProgram, VERIFIES } from "./programs.ts";
import { splitShell, withoutQuoted } from "./split-shell.ts";

const PROGRAM_NAME = /^(?:[a-z_.~/$[!][\w./~${}:+[-]*|'')$/;
const SCRIPT_PATH = /^(?:\.{1,2}\/|~\/|(?:\S*\/)?bin\/)[^.\s]*$|\.(?:sh|bash|bats)$/;
const DATA_FILE = /\.(?!sh$|bash$|bats$)[A-Za-z]\w*(?::[\d-]+)?$|\/$/;
const SOURCE_CODE = /^\S+ (?:[:=!]?==?|=>) |^(?:const|let|var|import|def|class|function|return|new) /;
/** Shell words that are also values or plain English. Alone they are commands only when set apart. */
const AMBIGUOUS_WORD = /^(?:true|false|test|exit|diff|cmp|make|!|\[)$/;

const OPENS_CLAUSE =
  /(?:^|[,;:.、，；&+(]|\b(?:and|then|also|plus|run|runs|running|execute|by|with|via))[\s*]*$/i;
const CLOSES_CLAUSE =
  /^[\s*]*(?:$|[,;.、，；。&+()→—–-]|=>|(?:and|then|plus|from|in|to (?:verify|check|confirm))\b)/i;
const SAYS_TO_RUN =
  /\b(?:(?:re-?)?run|execute|verify|confirm|ensure|check|validate|make sure|test with|pass(?:es)?)\b|运行|执行|通过|実行|실행|ejecut|exécut|ausführ|запус/i;
const RUN_AFTERWARDS = /^\s*(?:を実行|で確認|が通る|실행|ausführen)/;
const SAYS_NOT_TO =
  /\b(?:(?:do not|don't|never|no need to|without|avoid)(?: \w+){0,2}|not|skip|instead of|e\.g\.,?)[\s*]*$/i;
const ENGLISH =
  /(?:^|\s)(?:the|an?|is|are|be|sure|that|it|its|to|with|when|should|must|of|all|every|each|no|not|and|or|has|have|in|for|works?|exists?|shows?|returns?|prints?|contains?)(?:\s|$)|[,，。]\s|[^\p{ASCII}]/u;
const OUTCOME = /\s(?:\(|→|—|–|->|#|(?:should|must|passes|succeeds|exits|fails|is green)\b)/;

/** The commands in one line of prose. `role` is what its place in the task makes of a command. */
export function spotCommands(text: string, line: number, role: Mention["role"]): Mention[] {
  const spans = findCodeSpans(text);
  if (role !== "prose") {
    // Backticks may also be the shell's own, inside a command that has none around it.
    const bare =
      spans.length === 0 || /["'=]$/.test(spans[0]?.before ?? "") ? readBare(text, line, role) : [];
    if (bare.length > 0) return bare;
  }
  let told = role !== "prose";
  return spans.flatMap((span) => {
    told ||= SAYS_TO_RUN.test(span.before);
    const command = span.code.replace(/^\$ /, "");
    const expects = announcesFailure(span.before) ? "fail" : readExpectation(span.after);
    const meant = told || expects === "pass" || RUN_AFTERWARDS.test(span.after);
    const found = roleOfSpan({ ...span, code: command }, role, meant);
    return found === undefined ? [] : [{ command, line, role: found, expects }];
  });
}

export function saysToRun(text: string): boolean {
  return SAYS_TO_RUN.test(text);
}

function roleOfSpan(span: CodeSpan, place: Mention["role"], meant: boolean): Mention["role"] | undefined {
  const shape = shapeOf(span.code);
  if (shape === undefined) return undefined;
  const before = span.before.slice(-80);
  const closes = CLOSES_CLAUSE.test(span.after) || readExpectation(span.after) !== undefined;
  const setApart = OPENS_CLAUSE.test(before) && closes;
  if (shape === "word") return place !== "prose" && isAlone(span) ? place : undefined;
  if (shape === "unknown" && place === "prose") return /\brun\s*$/i.test(before) ? "step" : undefined;
  if (!meant || SAYS_NOT_TO.test(before)) return "prose";
  if (place === "prose") return "step";
  return setApart || shape === "verifier" || (shape === "known" && OPENS_CLAUSE.test(before))
    ? place
    : "prose";
}

/** A lone word may be an identifier, so nothing but its outcome may stand beside it. */
function isAlone({ before, after }: CodeSpan): boolean {
  const opens = /^[\s*]*(?:(?:,|and|then|run|&&)[\s*]*){0,3}$/i.test(before);
  return (
    opens &&
    (/^[\s*.,;]*(?:(?:and|then|&&)\s*){0,2}$|^\s*\(/i.test(after) || readExpectation(after) === "pass")
  );
}

/** How much a piece of code looks like a command; `undefined` when not at all. */
function shapeOf(code: string): "verifier" | "known" | "unknown" | "word" | undefined {
  const segments = splitShell(code).map((segment) => segment.text);
  const [first = ""] = segments;
  const [program = "", ...rest] = first.split(" ");
  if (SOURCE_CODE.test(first) || !(PROGRAM_NAME.test(program) || /^\w+=|^Rscript$/.test(program)))
    return undefined;
  if (rest.length === 0 && segments.length === 1 && !/\s/.test(code)) return shapeOfWord(program);
  if (segments.some((segment) => VERIFIES.test(segment))) return "verifier";
  return segments.some(isKnownProgram) || SCRIPT_PATH.test(program) ? "known" : "unknown";
}

function shapeOfWord(word: string): ReturnType<typeof shapeOf> {
  if (SCRIPT_PATH.test(word)) return /^\.{1,2}\/|(?:^|\/)bin\//.test(word) ? "known" : "word";
  if (DATA_FILE.test(word)) return word.startsWith("./") ? "word" : undefined;
  return VERIFIES.test(word) && !AMBIGUOUS_WORD.test(word) && !word.includes("/") ? "verifier" : "word";
}

/** A field's value written with no backticks, such as `Verify: npm test passes`. */
function readBare(text: string, line: number, role: Mention["role"]): Mention[] {
  const words = text.replace(/^(?:run:?|\$)\s+/i, "");
  const masked = words.replace(/'[^']*'|"[^"]*"/g, (quoted) => "x".repeat(quoted.length));
  const end = OUTCOME.exec(masked)?.index ?? words.length;
  const command = words
    .slice(0, end)
    .replace(/(?<=\w)\.$/, "")
    .trim();
  const shape = shapeOf(command);
  const unquoted = withoutQuoted(command);
  const hasShellSyntax = /\s--?[a-zA-Z]|&&|\|\||\s[|>]\s|^\.{0,2}\//.test(unquoted);
  if (shape === undefined || (ENGLISH.test(unquoted) && (shape === "unknown" || !hasShellSyntax))) return [];
  const expects = readExpectation(words.slice(end));
  const isWholeWord = end === words.length && (AMBIGUOUS_WORD.test(command) || SCRIPT_PATH.test(command));
  const isPhrase =
    /^(?:test|file|code|open|diff|exit|source|export|find|watch|go|more|release|deploy)(?: [a-z]+)+$/.test(
      command,
    );
  const isCommand = shape === "verifier" || shape === "known" || hasShellSyntax || isWholeWord;
  if (isCommand && (!isPhrase || /^go (?:test|build|vet)/.test(command)))
    return [{ command, line, role, expects }];
  return /^\w+[_/-]\S+$/.test(command) ? [{ command, line, role: "prose" }] : [];
}
