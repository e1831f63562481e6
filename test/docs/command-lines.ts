import type { Command } from "commander";
import { listCommands } from "../../src/cli/list-commands.ts";
import { createProgram } from "../../src/cli/program.ts";

const CALL =
  /(?:^|[|;&(*]\s*|\$ |-- |npx |\w=\S+ )pawl ((?:"[^"]*"|'[^']*'|\\\||[^\n|;&)#>]|(?<=\S)[|>])*)/gm;
const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;

/** The arguments of each `pawl` command in some shell text. */
export function findCalls(script: string): string[][] {
  return [...script.replaceAll("\\\n", " ").matchAll(CALL)].map(([, rest]) => rest.match(WORD) ?? []);
}

/** Parses a whole command line as the program does, and performs nothing. Gives what is wrong with it. */
export function findParseFault(words: string[]): string | undefined {
  const program = createProgram(words[0]);
  for (const { command, subcommands } of listCommands(program)) {
    command.configureOutput({ writeOut() {}, writeErr() {} });
    if (subcommands.length === 0) command.action(() => {});
  }
  try {
    program.parse(
      words.map((word) => word.replace(/^(["'])(.*)\1$/s, "$2")),
      { from: "user" },
    );
    return undefined;
  } catch (error) {
    return error.exitCode === 0 ? undefined : error.message;
  }
}

/** For a mention in prose, which may leave out arguments, and hold `PLACEHOLDERS`, `[options]` and `either|or`. */
export function findUnknownWord(words: string[], command: Command): string | undefined {
  const [word, ...rest] = words;
  if (word === undefined) return undefined;
  const flag = /^\[?(--?[a-z][\w-]*)/i.exec(word)?.[1];
  if (flag !== undefined) {
    const help = command.createHelp();
    const options = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
    const option = options.find(({ long, short }) => flag === long || flag === short);
    if (option === undefined) return flag;
    return findUnknownWord(option.required && !word.includes("=") ? rest.slice(1) : rest, command);
  }
  if (command.commands.length === 0) return findUnknownWord(rest, command);
  if (!/^[a-z]/.test(word) || word === "help") return undefined;
  const faults = word.split(/\\?\|/).map((name) => {
    const subcommand = command.commands.find((each) => each.name() === name);
    return subcommand === undefined ? name : findUnknownWord(rest, subcommand);
  });
  return faults.find(Boolean);
}
