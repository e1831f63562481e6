import { withoutCode } from "./inline.ts";

const MANUAL = [
  /^\W*manual(?:ly)?(?:\s*[:：]| (?:[\w/-]+ ){0,2}(?:test(?:s|ing)?|verif(?:y|ication)|QA|checks?|review|validat(?:e|ion)|inspect(?:ion)?|confirm|approval)\b)/i,
  /[([](?:manual|human|manual (?:step|test|task|check)|human only|by hand|手動|手动|人工)[)\]]/i,
  /^\W*human(?:\s*:| (?:review|approval|sign-?off|verification)\b)/i,
  /^(?:perform|do|final) manual (?:test|verif|QA)/i,
  /^(?:手動|手动|人工)(?:テスト|確認|検証|测试|验证|验收)/,
];
const OPTIONAL =
  /^\W*(?:\d[\d.]*\s+)?optional\s*(?:$|[:：)\]—–]|-\s)|[([（](?:optional|任意|オプション|可选|opcional|facultatif)\s*(?:[)\]）,:;—–]|-\s)/i;
const SET_ASIDE =
  /^\W*(?:\d[\d.]*\s+)?(?:optional (?:tasks|items|enhancements|follow-?ups|improvements|extras)|out of scope)\b|not in this change/i;

const ABOUT_TESTS = /\b(?:tests?|specs?|red|TDD)\b|测试|テスト/i;
const LEAVES_RED =
  /\bleaves? (?:\w+ ){0,3}(?:red|failing)\b|\b(?:tests?|suite) (?:\w+ )?(?:stays?|remains?|left) (?:red|failing)/i;
const GOES_RED = anyOf(
  LEAVES_RED,
  /(?:^|\b(?:write|add|create|commit) (?:\S+ ){0,3})\W?(?:failing|red) (?:\w+ ){0,2}(?:tests?|specs?)\b/,
  /\b(?:tests?|specs?|suite|they|these)\b(?:(?!that)[^.]){0,60}\b(?:must|should|will|expected to) (?:\w+ )?(?:fail|be red)/,
  /\b(?:ensure|confirm|verify) (?:(?:that|it|they|the|all|new|tests?|expected) ){1,3}fail/,
  /^\W{0,4}expected\W+(?:\w+ ){0,3}fail|…\W{0,4}(?:must |should )?fails?\b/,
  /[([](?:red\b|(?:must|should|expected to) fail)|\btests?[- ]first\b|失败的测试|失敗するテスト/,
);
const GOES_GREEN = anyOf(
  /(?:^\W{0,4}(?:step \d+\W+)?|\b(?:then|and) )(?:implement|fix)\b|实现|実装/,
  /\b(?:write|add)(?: the)?(?: minimal)? (?:implementation|code)\b/,
  /\bmake (?:it|them|the tests?) pass|\b(?:it|they|tests?) (?:now )?pass(?:es)?\b|\bgreen\b/,
  /^\W{0,4}expected\W+(?:\w+ ){0,3}pass/,
);
const SPEAKS_OF_LATER = /\b(?:until|before|once|when|after|later|next task|task \d)\b.*/i;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"), "i");
}

/** Only when the title plainly gives the task to a person: a wrong guess stalls an unattended run. */
export function isManualTitle(title: string): boolean {
  return MANUAL.some((pattern) => pattern.test(title));
}

export function isOptionalTitle(title: string): boolean {
  // A template's "(OPTIONAL - only if tests requested)" that has tasks under it was requested.
  return OPTIONAL.test(withoutCode(title)) && !/\bif\b.*\brequested/i.test(title);
}

export function isOptionalSection(heading: string): boolean {
  return isOptionalTitle(heading) || SET_ASIDE.test(heading);
}

/** Whether a task about tests says that they fail, and nothing after that makes them pass. */
export function leavesTestsRed(title: string, sentences: string[]): boolean {
  const isTestWork = ABOUT_TESTS.test(title) && !/^\W*(?:fix|implement|make|repair)\b/i.test(title);
  const saysSo = (sentence: string): boolean =>
    LEAVES_RED.test(sentence) && !/\b(?:not|never|no)\b|n't/i.test(sentence);
  if (!isTestWork && !sentences.some(saysSo)) return false;
  let red = false;
  for (const sentence of sentences.map(withoutCode)) {
    const redAt = sentence.search(GOES_RED);
    const rest = sentence.slice(Math.max(redAt, 0)).replace(SPEAKS_OF_LATER, "");
    red = (red || redAt >= 0) && !GOES_GREEN.test(rest);
  }
  return red;
}
