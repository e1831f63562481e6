/** Code spans and HTML comments. Whichever opens first hides the other. */
export const CODE_OR_COMMENT = /(?<![`\\])(`{1,8})(?!`)([\s\S]*?[^`])\1(?!`)|<!--[\s\S]*?-->/g;

/** A pattern for the stand-in of a code span. */
export const CODE = String.raw`⟦\d+⟧`;

const EMPHASIS = /(?<=^|[\s("])[*_]{1,3}(?=[\p{L}\d⟦"])|(?<=[\p{L}\d⟧.,:;!?)"])[*_]{1,3}(?=$|[\s.,:;!?)])/gu;

/** A sentence as the grammar reads it. Code spans are lifted out, so that nothing in them is read or changed. */
export class Wording {
  /** With one space between words, no markup and no full stop. Letter case is kept for the sake of paths. */
  readonly text: string;
  readonly #codes: string[] = [];

  constructor(markdown: string) {
    this.text = markdown
      .replace(/[⟦⟧]/g, "|")
      .replaceAll("｀", "`")
      .replace(CODE_OR_COMMENT, (_all, ticks?: string, code = "") =>
        ticks === undefined ? " " : `⟦${this.#codes.push(code.trim()) - 1}⟧`,
      )
      .normalize("NFKC")
      .replace(/\p{Cf}/gu, "")
      .replace(/[‘’]/g, "'")
      .replace(/[“”]/g, '"')
      .replace(/&nbsp;|<\/?(?:b|i|u|p|em|strong|br|li|ul|ol|td|tr|div|span|details|summary) ?\/?>/gi, " ")
      .replace(/!?\[([^[\]]*)\]\([^()\s]*\)/g, "$1")
      .replace(/\s+/g, " ")
      .replace(EMPHASIS, "")
      .trim()
      .replace(/ ?[.!。;,]$/, "");
  }

  /** What a stand-in stands for, if `word` is one. */
  codeOf(word: string): string | undefined {
    const [, index] = /^⟦(\d+)⟧$/.exec(word) ?? [];
    return index === undefined ? undefined : this.#codes[Number(index)];
  }

  /** Folded text as Markdown again. */
  restore(text = this.text): string {
    return text.replace(new RegExp(CODE, "g"), (word) => asCode(this.codeOf(word) ?? ""));
  }
}

export function asCode(text: string): string {
  return text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``;
}
