/** Quotes one word so that `sh` reads it as plain text. */
export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

interface SimpleCommand {
  /** The operator before it, or "" for the first. */
  joiner: string;
  /** As written, with their quotes. */
  words: string[];
}

/** A comment, an operator between commands, or one word with its quotes. */
function tokenOf(separators: string): RegExp {
  const word = String.raw`(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[<>]&|&>|[^\s${separators}])+`;
  return new RegExp(String.raw`#[^\n]*|(?<operator>&&|\|\||(?!&>)[\n${separators}])|(?<word>${word})`, "gs");
}

const TOKENS = { outer: tokenOf(";&|"), nested: tokenOf(";&|()`") };

/**
 * Enough of the shell's grammar to see what a script runs. Not for running it.
 * With `nested`, a subshell or a substitution is a command of its own.
 */
export function splitCommands(script: string, reach: keyof typeof TOKENS = "nested"): SimpleCommand[] {
  const commands: SimpleCommand[] = [{ joiner: "", words: [] }];
  for (const { groups: { operator, word } = {} } of script.replaceAll("\\\n", " ").matchAll(TOKENS[reach])) {
    if (operator !== undefined) commands.push({ joiner: operator, words: [] });
    if (word !== undefined) commands.at(-1)?.words.push(word);
  }
  return commands.filter(({ words }) => words.length > 0);
}
