import { posix } from "node:path";
import type { Check } from "../../core/contract.ts";
import { splitCommands } from "../../core/shell.ts";

const INTERPRETER = /^((ba|z|da)?sh|node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|php|source|\.)$/;
const WRAPPER =
  /^(env|cross-env|exec|command|time|timeout|nice|nohup|xvfb-run|npx|bunx|uv|poetry|run|then|do|if|!|-.*|\w+=.*|[\d.]+[smh]?)$/;
const LOADS_NEXT = /^(-r|--require|--import|--loader|--test-reporter|-c|-o|-eo|-euo|-W|-X)$/;

/** It looks inside quotes too, so it is good for finding file names and for nothing else. */
export function simpleCommands(script: string): string[][] {
  return splitCommands(script)
    .flatMap(({ words }) => splitCommands(words.join(" ").replace(/\\?["'#]/g, " ")))
    .map(({ words }) => words);
}

/** The files that a simple command executes or loads, as far as it names them. */
export function scriptsOf(words: string[]): string[] {
  const [program = "", ...args] = words.slice(
    Math.max(
      0,
      words.findIndex((word) => !WRAPPER.test(word)),
    ),
  );
  if (!INTERPRETER.test(program)) return program.includes("/") ? [program] : [];
  // A flag's value may be a script too, as in `node -r ./env.js check.js`. What follows the main one is its input.
  const main = args.findIndex(
    (word, index) => !WRAPPER.test(word) && !LOADS_NEXT.test(args[index - 1] ?? ""),
  );
  return args.slice(0, main === -1 ? undefined : main + 1).filter((word) => !WRAPPER.test(word));
}

export function pathIn(folder: string | undefined, word: string): string {
  return posix.join(folder ?? "", word);
}

export function namesAnyFile({ command, folder }: Check, files: string[]): boolean {
  return simpleCommands(command).some((words) => words.some((word) => files.includes(pathIn(folder, word))));
}
