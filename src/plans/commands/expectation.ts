import type { Expectation } from "./mention.ts";

const LEAD_IN = String.raw`^[\s\p{P}\p{S}]*(?:(?:it|this|they|which|that|also|and|all|both|each|every|the|new|now|still|\d+|tests?|specs?|suite|build|command|should|must|will|is|are|be|to|expect(?:ed|s)?|confirm|verify|ensure|see|watch|them|an?)[\s:*]+){0,8}`;
const EXIT = "(?:exits?|returns?)(?: with)?(?: (?:an? )?(?:exit )?(?:code|status))?[ =:]*";

function startsWith(words: string): RegExp {
  return new RegExp(`${LEAD_IN}(?:${words})`, "iu");
}

const FAILS = startsWith(
  String.raw`fail(?!ures?: 0|ed: 0)|red\b|(?:might|may) |non-?zero|${EXIT}(?:[1-9]\d{0,2}\b(?<![2-5]\d\d)|non-?zero)|(?:(?:compil\w+|type|import|build|collection|assertion|link\w*) (?:or )?){0,2}(?:errors?\b(?![- ]free)|failures?\b(?!: 0))|\w+Error\b|(?:does )?not (?:pass|compile)|(?:测试|テスト[がは]?)?(?:失败|失敗)|실패|fall[ao]|falha|éch[eo]|schlägt fehl|fehlschlag|пада`,
);
const PASSES = startsWith(
  String.raw`pass|succe|green|ok\b|clean|compiles|${EXIT}(?:0|zero|clean|success)|(?:no|0|zero|without) (?:\w+ )?(?:errors?|fail|warnings?|findings|differences|regressions)|(?:全部|测试|テスト[がは]?)?(?:通过|成功|パス|全?绿)|통과|pasa|réussi`,
);
const NO_MATCH = startsWith(
  String.raw`(?:(?:returns?|prints?|finds?|shows?|gives?|outputs?|produces?|yields?|has) )?(?:nothing|empty|none|(?:no|zero)\b|0\b)|应?无|なし`,
);

/** Goes by how the words start, since "passes, with no FAIL" holds both keywords. */
export function readExpectation(words: string): Expectation | undefined {
  const start = words.slice(0, 200);
  if (PASSES.test(start)) return "pass";
  if (FAILS.test(start)) return "fail";
  return NO_MATCH.test(start) ? "no-match" : undefined;
}

const STEP_FAILS =
  /\b(?:verify|confirm|ensure|see|watch|check|expect|observe|make sure)(?:s|ed|ing)?\b(?: (?:that|it|they|them|the|new|tests?|specs?|expected|for|a|to|is|are))* (?:fail|red\b)|\b(?:must|should|will) (?:still )?fail|\(red\)|失敗(?:する)?(?:こと)?を確認|(?:确认|验证)(?:测试)?失败/i;

/** Whether a step such as "Run the test to verify it fails" expects its command to fail. */
export function announcesFailure(step: string): boolean {
  return STEP_FAILS.test(step);
}
