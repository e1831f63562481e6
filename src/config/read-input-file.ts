import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { hasCode, InputError, messageOf, type Problem } from "../core/errors.ts";

const KB = 1024;
const MB = 1024 * KB;

/** A kind of file that people write. */
interface InputKind {
  /** Such as "plan". */
  noun: string;
  largestBytes: number;
}

export const CONFIG_INPUT: InputKind = { noun: "config", largestBytes: MB };

/** Undefined if it is missing. Any byte order mark is kept, so that writing the text back changes no byte. */
export function readInputFile(path: string, shownAs: string, kind: InputKind): string | undefined {
  let read: string | Problem;
  try {
    read = readText(path, kind);
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    read = {
      message: `The ${kind.noun} cannot be read: ${messageOf(error)}`,
      fix: "Check its path and permissions.",
    };
  }
  if (typeof read === "string") return read;
  throw new InputError({ ...read, file: shownAs });
}

function readText(path: string, { noun, largestBytes }: InputKind): string | Problem {
  const stats = statSync(path);
  if (!stats.isFile()) {
    const message = stats.isDirectory() ? `This is a folder, not a ${noun}.` : "This is not a regular file.";
    return { message, fix: `Name the ${noun}'s file.` };
  }
  if (stats.size > largestBytes) {
    const limit = largestBytes < MB ? `${largestBytes / KB} KB` : `${largestBytes / MB} MB`;
    return { message: `The ${noun} is larger than the limit of ${limit}.`, fix: "Shorten it, or split it." };
  }
  const bytes = readFileSync(path);
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString("utf8");
  return { message: `The ${noun} is not UTF-8 text.`, fix: "Name a text file that is saved as UTF-8." };
}
