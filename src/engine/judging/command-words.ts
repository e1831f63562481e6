import { posix } from "node:path";
import type { Check } from "../../core/contract.ts";

const INTERPRETER = /^((ba|z|da)?sh|node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|php|source|\.)$/;
const WRAPPER = /^(env|exec|time|npx|bunx|uv|poetry|run|then|do|if|!|-.*|\w+=.*)$/;

/** A rough split into simple commands and their words. Good for finding file names, not for running anything. */
export function simpleCommands(script: string): string[][] {
  return script
    .split(/&&|\|\||[;|&\n()`]/)
    .map((command) =>
      command
        .replace(/["']/g, " ")
        .split(/\s+/)
        .filter((word) => word !== ""),
    )
    .filter((words) => words.length > 0 && !words[0]?.startsWith("#"));
}

/** The file that a simple command executes, if it names one. */
export function scriptOf(words: string[]): string | undefined {
  const programAt = words.findIndex((word) => !WRAPPER.test(word));
  const program = words[programAt] ?? "";
  if (!INTERPRETER.test(program)) return program.includes("/") ? program : undefined;
  return words.slice(programAt + 1).find((word) => !WRAPPER.test(word) && !INTERPRETER.test(word));
}

export function pathIn(folder: string | undefined, word: string): string {
  return posix.join(folder ?? "", word);
}

export function namesAnyFile({ command, folder }: Check, files: string[]): boolean {
  return simpleCommands(command).some((words) => words.some((word) => files.includes(pathIn(folder, word))));
}
