import { isListItem, type Line } from "./lines.ts";

/** Joins the two halves of a code span that wraps, as Markdown does, so that a wrapped command stays whole. */
export function joinWrappedCode(lines: Line[]): Line[] {
  const joined: Line[] = [];
  for (const line of lines) {
    const previous = joined.at(-1);
    if (previous !== undefined && hasOddBacktick(previous) && hasOddBacktick(line) && !isListItem(line)) {
      joined[joined.length - 1] = {
        ...previous,
        text: `${previous.text.trimEnd()} ${line.text.trimStart()}`,
      };
    } else {
      joined.push(line);
    }
  }
  return joined;
}

function hasOddBacktick({ kind, text }: Line): boolean {
  return kind === "prose" && text.includes("`") && text.split("`").length % 2 === 0;
}
