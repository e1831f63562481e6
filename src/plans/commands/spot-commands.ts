import { type CodeSpan, findCodeSpans, withoutCode } from "../text/inline.ts";
import { shapeOfCode } from "./command-shape.ts";
import { announcesFailure, readExpectation } from "./expectation.ts";
import type { Mention } from "./mention.ts";
import { readBare } from "./read-bare.ts";

type Role = Mention["role"];

const OPENS_CLAUSE =
  /(?:^|[,;:.、，；·&+(]|\b(?:and|then|also|plus|run|runs|running|execute|by|with|via))[\s*]*$/i;
const CLOSES_CLAUSE =
  /^[\s*]*(?:$|[,;.、，；。·&+()→—–-]|=>|(?:and|then|plus|from|in|to (?:verify|check|confirm))\b)/i;
const SAYS_TO_RUN =
  /\b(?:(?:re-?)?run|execute|verify|confirm|ensure|check|validate|make sure|test with|pass(?:es)?)\b|运行|执行|通过|実行|실행|ejecut|exécut|ausführ|запус/i;
const RUN_AFTERWARDS = /^\s*(?:を実行|で確認|が通る|실행|ausführen)/;
const SAYS_NOT_TO =
  /\b(?:(?:do not|don't|never|no need to|without|avoid)(?: \w+){0,2}|not|skip|instead of|e\.g\.,?)[\s*]*$/i;
const DOES_WORK = /^\s*to (?:create|generate|regenerate|set up|install|prepare|update|start|fix)\b/i;
const JOINS_LIST = /^(?:,|,? and) $/;
const LONGEST_LIST = 10;
/** How far before a command the words that bear on it can be. */
const REACH = 80;

/**
 * The commands in one line of prose. `place` is the role that the line's field gives its commands.
 * `opening` is the start of its sentence, when that is on the line above.
 */
export function spotCommands(text: string, line: number, place: Role, opening = ""): Mention[] {
  const spans = findCodeSpans(text);
  // Backticks may also be the shell's own, inside a command that has none around it.
  const mayBeBare = spans.length === 0 || /["'=]$/.test(spans[0]?.before ?? "");
  const bare = place !== "prose" && mayBeBare ? readBare(text, line, place) : [];
  if (bare.length > 0) return bare;

  let told = place !== "prose" || saysToRun(withoutCode(opening));
  return spans.flatMap((span, index) => {
    told ||= saysToRun(span.before);
    const code = span.code.replace(/^\$ /, "");
    const before = (index === 0 && opening !== "" ? `${opening} ${span.before}` : span.before).slice(-REACH);
    const expects = announcesFailure(before) ? "fail" : readExpectation(span.after);
    const meant = told || expects === "pass" || RUN_AFTERWARDS.test(span.after);
    const role = roleOfSpan({ code, before, after: span.after }, place, meant);
    return role === undefined
      ? []
      : [{ command: code, line, role, expects, folder: folderAfter(spans, index) }];
  });
}

export function saysToRun(text: string): boolean {
  return SAYS_TO_RUN.test(text);
}

/** Reads the last span of "`npm test` and `npm run lint` in `packages/web`", which holds for the whole list. */
function folderAfter(spans: CodeSpan[], index: number): string | undefined {
  const next = spans.slice(index + 1, index + LONGEST_LIST).find((span) => !JOINS_LIST.test(span.before));
  if (next === undefined || !/^ \(?(?:in|from|inside) $/.test(next.before)) return undefined;
  return /^(?:\.?\/)?[\w-]+(?:\/[\w-]+)*\/?$/.test(next.code) ? next.code : undefined;
}

function roleOfSpan(span: CodeSpan, place: Role, meant: boolean): Role | undefined {
  const { code, before, after } = span;
  const shape = shapeOfCode(code);
  if (shape === undefined) return undefined;
  if (shape === "word") return place !== "prose" && standsAlone(span) ? place : undefined;
  if (shape === "unknown" && place === "prose") return /\brun\s*$/i.test(before) ? "step" : undefined;
  if (!meant || SAYS_NOT_TO.test(before) || DOES_WORK.test(after)) return "prose";
  if (place === "prose") return "step";
  if (shape === "verifier") return place;
  const closes = shape === "known" || CLOSES_CLAUSE.test(after) || readExpectation(after) !== undefined;
  return OPENS_CLAUSE.test(before) && closes ? place : "prose";
}

/** A lone word may be an identifier, so nothing but its outcome may stand beside it. */
function standsAlone({ before, after }: CodeSpan): boolean {
  const opens = /^[\s*]*(?:(?:,|and|then|run|&&)[\s*]*){0,3}$/i.test(before);
  const closes = /^[\s*.,;]*(?:(?:and|then|&&)\s*){0,2}$|^\s*\(/i.test(after.slice(0, REACH));
  return opens && (closes || readExpectation(after) === "pass");
}
