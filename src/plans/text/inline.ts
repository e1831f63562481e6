export interface CodeSpan {
  code: string;
  /** The prose since the previous span, or since the start. */
  before: string;
  /** The prose up to the next span, or up to the end. */
  after: string;
}

const CODE_SPAN = /(?<!`)(`{1,3})(?!`)(.{1,4000}?)(?<!`)\1(?!`)/g;

export function findCodeSpans(text: string): CodeSpan[] {
  if (!text.includes("`")) return [];
  // Splitting keeps both groups, so the parts repeat as prose, backticks, code.
  const parts = text.split(CODE_SPAN);
  const spans: CodeSpan[] = [];
  for (let index = 2; index < parts.length; index += 3) {
    spans.push({
      before: parts[index - 2] ?? "",
      code: parts[index]?.trim() ?? "",
      after: parts[index + 1] ?? "",
    });
  }
  return spans;
}

export function withoutCode(text: string): string {
  return text.replace(CODE_SPAN, "…");
}

export function withoutBold(text: string): string {
  return text.replace(/(`[^`]*`)|\*\*/g, "$1").trim();
}

export function withoutAsides(text: string): string {
  return text.replace(/[(（][^()（）]*[)）]/g, " ");
}
