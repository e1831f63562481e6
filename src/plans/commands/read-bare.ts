import { isRunnableWord, shapeOfCode } from "./command-shape.ts";
import { readExpectation } from "./expectation.ts";
import type { Mention } from "./mention.ts";
import { withoutQuoted } from "./split-shell.ts";

const ADVERBS = "still|also|now|all|both|always";
const OUTCOME_WORDS = [
  "should|must|pass(?:es|ed|ing)?|succeeds?|exits|fails|(?:is|are|stays|remains) (?:green|clean)",
  "runs|completes|compiles|builds|finishes|reports|produces|continues|asserts|covers|without|successfully",
].join("|");
/** Where the command ends and what it should do begins. */
const OUTCOME = new RegExp(
  String.raw`\s(?:\(|→|—|–|->|#|(?:(?:${ADVERBS}) )*(?:${OUTCOME_WORDS})(?![\w/-]|\.\w))`,
);
const OUTCOME_FIRST = /^[\w ]{1,40} (?:pass(?:es)?|succeeds?): (.+)/;
const SHELL_SYNTAX = /\s--?[a-zA-Z]|&&|\|\||\s[|>]\s|^\.{0,2}\/|^\[ /;
const SENTENCE = /[,:，。]\s|\s(?:the|should|must|is|are|when|and|that)\s/;
const ENGLISH =
  /(?:^|\s)(?:an?|be|sure|it|its|to|with|of|all|every|each|no|not|or|has|have|in|for|flag|option|works?|exists?|shows?|returns?|prints?|contains?)(?:\s|$)|[^\p{ASCII}]/u;
/** Programs whose names start ordinary phrases, such as "test coverage improves". */
const PHRASE =
  /^(?:(?:test|file|code|open|diff|exit|source|export|find|watch|more|release|deploy|sort|touch|just|task)(?: [a-z]+)+|go(?! test| build| vet)(?: [a-z]+)+)$/;

/** The commands of a field's value that has no backticks, such as `Verify: npm test and npm run lint pass`. */
export function readBare(text: string, line: number, role: Mention["role"]): Mention[] {
  const words = text.replace(/^(?:run:?|\$)\s+/i, "");
  const masked = words.replace(/'[^']*'|"[^"]*"/g, (quoted) => "x".repeat(quoted.length));
  const end = OUTCOME.exec(masked)?.index ?? words.length;
  const code = words
    .slice(0, end)
    .replace(/(?<=\w)\.$/, "")
    .trim();
  const expects = readExpectation(words.slice(end));
  const mention = (command: string): Mention => ({ command, line, role, expects });
  if (isCommand(code, end === words.length)) return [mention(code)];

  const parts = code.split(/[,:] (?:and |then )?| and (?:then )?| then /);
  const listed = parts.filter((part) => shapeOfCode(part) === "verifier" && isCommand(part, false));
  if (listed.length > 0) return listed.map(mention);
  // In "Typecheck passes: tsc --noEmit" the outcome comes first.
  const labelled = OUTCOME_FIRST.exec(words)?.[1];
  if (labelled !== undefined && shapeOfCode(labelled) === "verifier") return readBare(labelled, line, role);
  // It might be a command after all, so it is reported.
  return /^\w+[_/-]\S+$/.test(code) ? [{ command: code, line, role: "prose" }] : [];
}

function isCommand(code: string, standsAlone: boolean): boolean {
  const shape = shapeOfCode(code);
  const unquoted = withoutQuoted(code);
  if (shape === undefined || SENTENCE.test(unquoted) || PHRASE.test(code)) return false;
  if (shape === "word") return standsAlone && isRunnableWord(code);
  if (shape === "unknown") return SHELL_SYNTAX.test(unquoted) && !ENGLISH.test(unquoted);
  return SHELL_SYNTAX.test(unquoted) || !ENGLISH.test(unquoted) || /^make all$/.test(code);
}
