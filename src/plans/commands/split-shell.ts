import { splitCommands } from "../../core/shell.ts";

/** One simple command of a shell line. */
export interface Segment {
  /** The operator before it, or "" for the first. */
  joiner: string;
  /** The program and its arguments, without assignments and wrappers such as `env`. Quoted text is blanked. */
  text: string;
}

const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"|\\./gs;
const WRAPPER =
  /^(?:[({]\s*|\w+=\S*\s+|(?:env|time|sudo|exec|then|do|else|npx(?: -y| --yes)?|bunx|uvx|timeout \S+|(?:uv|poetry|pipenv|pdm|hatch) run|(?:bundle|pnpm|npm|yarn) exec|python3? -m)\s+)+/;

export function withoutQuoted(command: string): string {
  return command.replace(QUOTED, "''");
}

/** Which programs a command runs, and which one sets its exit code. */
export function splitShell(command: string): Segment[] {
  return splitCommands(withoutQuoted(command).replace(/\$\([^()]*\)/g, "''"), "outer")
    .map(({ joiner, words }) => ({ joiner, text: words.join(" ").replace(WRAPPER, "") }))
    .filter(({ text }) => text !== "");
}
