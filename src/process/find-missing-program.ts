import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { findProgram } from "./find-program.ts";

const SHELL_WORDS =
  ". [ case cd command echo eval exec exit export false for if kill printf pwd read set test trap true type ulimit umask unset until wait while";
const INTERPRETERS = /^(sh|bash|node|python3?|ruby|perl)$/;
const PLAIN_WORD = /^[\w./+-]+$/;

/**
 * The program or script that a shell command starts with, if it is certainly absent. Without a `folder`, only
 * programs on PATH are looked for. What the shell would have to expand is not judged.
 */
export function findMissingProgram(command: string, folder?: string): string | undefined {
  const [first = "", second = ""] = command.trim().split(/\s+/);
  if (!PLAIN_WORD.test(first) || SHELL_WORDS.split(" ").includes(first) || second.startsWith("("))
    return undefined;
  const isAbsent = (path: string): boolean => folder !== undefined && !existsSync(resolve(folder, path));
  if (first.includes("/")) return isAbsent(first) ? first : undefined;
  if (findProgram(first) === undefined) return first;
  const isScript = INTERPRETERS.test(first) && PLAIN_WORD.test(second) && !second.startsWith("-");
  return isScript && isAbsent(second) ? second : undefined;
}
