import { basename } from "node:path";
import { splitCommands } from "../../core/shell.ts";

const DEEPEST_NESTING = 4;

// After one that is never closed, the rest stays as it is: looking for an end again and again would take quadratic time.
const HERE_DOCUMENT = /<<-?\s*(['"]?)(\w+)\1([^\n]*)(?:\n(?:.*?\n)??\t*\2(?=\n|$)|(.*))/gs;
const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;
const SUBSTITUTION = /\$\(([^()]*)\)/g;

/** Words after which the real command is still to come: keywords, launchers, their options, and variables. */
const LEAD_IN =
  /^(if|then|elif|else|while|until|do|[!{]|sudo|env|exec|time|timeout|nohup|nice|xargs|npx|bunx|-.*|\d+[smh]?|\w+=.*)$/s;
const SHELL = /^(ba|z|da)?sh$/;

/**
 * The simple commands that a shell script runs, unquoted, each from its program's name on.
 * It finds what an agent writes in earnest; it cannot see into a script file or an expansion.
 */
export function listCommands(script: string, depth = 0): string[] {
  if (depth > DEEPEST_NESTING) return [];
  const groups = splitCommands(script.replace(HERE_DOCUMENT, "$3$4")).map(({ words }) => words);
  const nested = groups
    .flat()
    .flatMap(listSubstitutions)
    .flatMap((inner) => listCommands(inner, depth + 1));
  return [...groups.flatMap((words) => readCommand(words.map(unquote), depth)), ...nested];
}

function readCommand(words: string[], depth: number): string[] {
  const start = words.findIndex((word) => !LEAD_IN.test(word));
  if (start === -1) return [];
  const program = basename(words[start] ?? "");
  const args = words.slice(start + 1);
  const scriptAt = SHELL.test(program) ? args.findIndex((word) => /^-[a-z]*c$/.test(word)) : -1;
  return scriptAt === -1 ? [[program, ...args].join(" ")] : listCommands(args[scriptAt + 1] ?? "", depth + 1);
}

/** The shell runs `$(...)` inside double quotes too. */
function listSubstitutions(word: string): string[] {
  const doubleQuoted = [...word.matchAll(QUOTED)].flatMap(([, , text]) => text ?? []);
  return doubleQuoted.flatMap((text) => [...text.matchAll(SUBSTITUTION)].map(([, inner = ""]) => inner));
}

function unquote(word: string): string {
  return word.replace(
    QUOTED,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? "",
  );
}
