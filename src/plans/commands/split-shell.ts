/** One simple command of a shell line. */
export interface Segment {
  /** The operator before it, or "" for the first. */
  joiner: string;
  /** The program and its arguments, without assignments and wrappers such as `env`. Quoted text is blanked. */
  text: string;
}

const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"|\\./gs;
const OPERATOR = /(&&|\|\||[;|\n]|(?<![<>])&(?!>))/;
const WRAPPER =
  /^(?:[({]\s*|\w+=\S*\s+|(?:env|time|sudo|exec|then|do|else|npx(?: -y| --yes)?|bunx|uvx|timeout \S+|(?:uv|poetry|pipenv|pdm|hatch) run|(?:bundle|pnpm|npm|yarn) exec|python3? -m)\s+)+/;

export function withoutQuoted(command: string): string {
  return command.replace(QUOTED, "''");
}

/** Enough of the shell's grammar to see which programs a command runs, and which one sets its exit code. */
export function splitShell(command: string): Segment[] {
  const bare = withoutQuoted(command)
    .replace(/(^|\s)#.*/g, "$1")
    .replace(/\$\([^()]*\)/g, "''");
  const parts = bare.split(OPERATOR);
  const segments: Segment[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const text = (parts[index] ?? "").trim().replace(WRAPPER, "").replace(/\s+/g, " ");
    if (text !== "") segments.push({ joiner: parts[index - 1] ?? "", text });
  }
  return segments;
}
