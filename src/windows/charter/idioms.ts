// Other ways to say what the grammar says.

type Idiom = [RegExp, string];

const BEFORE_LANDING =
  "before (?:(?:each|every|any) (?:landing|merge|commit|task lands)|anything (?:lands|is merged)|landing|merging|committing|you (?:commit|merge))";

/** These imply a timing, so they are read before it. */
const TIMED: Idiom[] = [
  [
    /^(?:do not|don't|never) close(?: the window)? (?:without my approval|(?:until|before) I approve)$/i,
    "I must approve before close",
  ],
  [/^(.+) (must|shall|should) never fail$/i, "$1 $2 always pass"],
  // What must always pass is a check of each of the window's landings.
  [
    new RegExp(`^(run .+|.+ (?:must|shall|needs? to|has to|have to) pass) ${BEFORE_LANDING}$`, "i"),
    "always $1",
  ],
  [new RegExp(`^${BEFORE_LANDING},? (run .+)$`, "i"), "always $1"],
  [/\bkeep (.+) (?:green|passing)\b/i, "always run $1"],
  [/\bevery half(?: an)?[- ]hour\b/i, "every 30 minutes"],
  [/\bevery other (hour|day)\b/i, "every 2 $1s"],
  [/\btwice an hour\b/i, "every 30 minutes"],
  [/\btwice (?:a day|daily)\b/i, "every 12 hours"],
  [/\b(?:when|once) (?:(?:you're|you are|it's|it is) )?(?:done|finished)\b/i, "before close"],
  [/^(?:ask|check with) me (?=before (?:(?:you )?(?:clos|finish|start|begin)\w*)$)/i, "I must approve "],
];

const UNTIMED: Idiom[] = [
  [/^(?:please|then|also|finally),? /i, ""],
  [/^(?:(?:do not|don't) forget|remember|be sure|make sure) to /i, ""],
  [
    /^(?:(?:ping|tell|message|alert) me|let me know|keep me (?:posted|informed|updated)|check in with me)$/i,
    "notify me",
  ],
  [/^(?:i (?:want|need|expect) )?(?:an? )?(?:status|progress) (?:updates?|reports?)$/i, "report"],
  [/^(?:work )?on (?:this|(?:this|the|my|our) plan)$/i, "run this plan"],
  [/, ever$/i, ""],
  [/^i'll /i, "I will "],
  [/^(?:nobody|no one) (may|must|shall|should) /i, "$1 not "],
  [
    /^(?:get|ask for|wait for|obtain) (?:my|the operator's|operator) (?:approval|sign-off|ok|go-ahead)$/i,
    "I must approve",
  ],
  [/^(?:my|the operator's|operator) (?:approval|sign-off) is (?:required|needed)$/i, "I must approve"],
  [/\bkeep (.+) (?:up to date|updated|current)$/i, "update $1"],
  [/^leave (.+) (?:alone|untouched)$/i, "never modify $1"],
  [/^(?:(?:no|make no) (?:changes|edits) (?:to|in)|(?:stay|keep) out of|hands off:?) /i, "never modify "],
  [/^(?:no|avoid) (?:changing|editing|modifying|touching) /i, "never modify "],
  [/^(?:off[- ]limits|read-only|protected(?: files| paths| folders)?)(?::? (?=⟦)|$)/i, "never modify "],
  [/^under no circumstances,? (?=modify|touch|change|edit)/i, "never "],
  [/\b(?:is|are) (?:not allowed|not permitted|forbidden) to /i, "must not "],
  [/^(.+) (?:needs?|has|have) to (?=pass$)/i, "$1 must "],
  [/^(.+) (?:is|are) (?:off[- ]limits|read-only|frozen)$/i, "never modify $1"],
  [
    /^nothing (?:in|under) (.+) (may|must|shall|should) (?:change|be (?:changed|modified))$/i,
    "$2 not modify $1",
  ],
  [
    /^(.+) (must|shall|should|may) (?:never|not) (?:be (?:modified|touched|changed|edited)|change)$/i,
    "$2 not modify $1",
  ],
  [/^(.+) (must|shall|should) (?:pass|succeed|(?:be|stay|remain) green|be run)$/i, "$2 run $1"],
];

export function restateTimed(text: string): string {
  return restate(text, TIMED);
}

export function restateUntimed(text: string): string {
  return restate(text, UNTIMED);
}

function restate(text: string, idioms: Idiom[]): string {
  return idioms.reduce((said, [idiom, meaning]) => said.replace(idiom, meaning), text);
}
