// Other ways to say what the grammar says.

type Idiom = [RegExp, string];

/** These imply a timing, so they are read before it. */
const TIMED: Idiom[] = [
  [
    /^(?:do not|don't|never) close(?: the window)? (?:without my approval|(?:until|before) I approve)$/i,
    "I must approve before close",
  ],
  [/^(.+) (must|shall|should) never fail$/i, "$1 $2 always pass"],
  [/\bkeep (.+) (?:green|passing)\b/i, "always run $1"],
];

const UNTIMED: Idiom[] = [
  [/^(?:please|then|also|finally),? /i, ""],
  [/^i'll /i, "I will "],
  [/^(?:nobody|no one) (may|must|shall|should) /i, "$1 not "],
  [
    /^(?:get|ask for|wait for|obtain) (?:my|the operator's|operator) (?:approval|sign-off)$/i,
    "I must approve",
  ],
  [/^(?:my|the operator's|operator) (?:approval|sign-off) is (?:required|needed)$/i, "I must approve"],
  [/\bkeep (.+) (?:up to date|updated|current)$/i, "update $1"],
  [/^leave (.+) (?:alone|untouched)$/i, "never modify $1"],
  [/^(?:no|make no) (?:changes|edits) (?:to|in) /i, "never modify "],
  [/^(.+) (?:is|are) (?:off[- ]limits|read-only)$/i, "never modify $1"],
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
