/** Empty when there is nothing to say. */
export function section(title: string, body: string): string {
  return body.trim() === "" ? "" : `## ${title}\n\n${body.trim()}`;
}

/** In a fence that nothing inside can close. */
export function fenced(text: string, language = ""): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

const OPENING = /^\ufeff?[-－]{3}[^\S\r\n]*(?:\r\n?|\n)/;
const CLOSING = /^[-－]{3,}[^\S\r\n]*$/m;

/** The `body` between two lines of `---` at the top, and its `start`. The rest follows `end`, which is 0 without them. */
export function findFrontMatter(text: string): { body: string; start: number; end: number } {
  const start = OPENING.exec(text)?.[0].length ?? 0;
  const closing = start === 0 ? null : CLOSING.exec(text.slice(start));
  if (closing === null) return { body: "", start: 0, end: 0 };
  const body = text.slice(start, start + closing.index);
  return { body, start, end: start + body.length + closing[0].length };
}
