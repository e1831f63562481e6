// Every function here keeps the text's length, so that an offset in its result is one in the message.

/** Stands for each character that must not be read as wording. */
const HIDDEN = "\ufffc";

const FULL_WIDTH_OFFSET = 0xfee0;
const PLAIN: Record<string, string> = {
  "。": ".",
  "、": ",",
  "\u3000": " ",
  "\u00a0": " ",
  "\t": " ",
  "\r": " ",
};

const CLOSERS: Record<string, string> = {
  '"': '"',
  "'": "'",
  "“": "”",
  "‘": "’",
  "「": "」",
  "『": "』",
  "《": "》",
  "«": "»",
};

/** Lower case, with full-width letters and punctuation as ASCII. */
export function foldText(text: string): string {
  return text
    .replace(/[\uff01-\uff5e]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET))
    .replace(/[。、\u3000\u00a0\t\r]/g, (mark) => PLAIN[mark] ?? mark)
    .replace(/[A-Z\u00c0-\u00de\u0391-\u03a9\u0400-\u042f]/g, (letter) => letter.toLowerCase());
}

export function hide(text: string): string {
  return HIDDEN.repeat(text.length);
}

/** Hides what the writer only cites: quotations, code and quoted lines. */
export function hideCitations(folded: string): string {
  const text = folded.replace(/^ {0,3}>.*/gm, hide);
  const parts: string[] = [];
  const openers = /`+|~{3,}|["“‘「『《«]|(?<![a-z0-9])'/g;
  // Remembered so that a flood of openers is not searched from again and again.
  const unclosed = new Set<string>();
  let shown = 0;

  for (let opener = openers.exec(text); opener !== null; opener = openers.exec(text)) {
    const closer = CLOSERS[opener[0]] ?? opener[0].slice(0, 3);
    const found = unclosed.has(closer) ? -1 : findCloser(text, closer, openers.lastIndex);
    const isFence = closer.length === 3;
    if (found === -1 && !isFence) {
      unclosed.add(closer);
      continue;
    }
    const end = found === -1 ? text.length : found + closer.length;
    parts.push(text.slice(shown, opener.index), hide(text.slice(opener.index, end)));
    shown = end;
    openers.lastIndex = end;
  }
  return [...parts, text.slice(shown)].join("").replaceAll("’", "'");
}

function findCloser(text: string, closer: string, from: number): number {
  const mayBeApostrophe = closer === "'" || closer === "’";
  let at = text.indexOf(closer, from);
  while (mayBeApostrophe && at !== -1 && /[a-z]/.test(text.charAt(at + 1))) {
    at = text.indexOf(closer, at + 1);
  }
  return at;
}
