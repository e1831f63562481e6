import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { sha256 } from "../../core/digest.ts";
import { hasCode, InputError, messageOf } from "../../core/errors.ts";
import type { Source } from "./charter.ts";
import type { Span } from "./duty.ts";
import { MAX_SOURCE_BYTES } from "./limits.ts";

/** Offsets into a source's decoded text. */
export interface Range {
  start: number;
  end: number;
}

/** A source's text, and the way back from a place in it to the bytes on disk. */
export class SourceText {
  readonly source: Source;
  /** Its name in spans and messages. */
  readonly name: string;
  /** With any byte order mark and carriage returns. */
  readonly text: string;
  readonly #lineStarts: number[];

  constructor(path: string, role: Source["role"], text: string, root: string) {
    this.source = { path, role, sha256: sha256(text), bytes: Buffer.byteLength(text) };
    this.name = nameFrom(root, path);
    this.text = text;
    const afterBreaks = [...text.matchAll(/\r\n?|\n/g)].map((match) => match.index + match[0].length);
    this.#lineStarts = [text.startsWith("\ufeff") ? 1 : 0, ...afterBreaks];
  }

  /** Lines count from 0 here, as markdown-it's do. */
  startOfLine(line: number): number {
    return this.#lineStarts[line] ?? this.text.length;
  }

  spanOf({ start, end }: Range): Span {
    const line = this.#lineAt(start);
    return {
      file: this.name,
      sha256: this.source.sha256,
      start: Buffer.byteLength(this.text.slice(0, start)),
      end: Buffer.byteLength(this.text.slice(0, end)),
      line: line + 1,
      endLine: this.#lineAt(Math.max(start, end - 1)) + 1,
      column: start - this.startOfLine(line) + 1,
    };
  }

  #lineAt(offset: number): number {
    return Math.max(
      0,
      this.#lineStarts.findLastIndex((start) => start <= offset),
    );
  }
}

/** Relative to the root if it is inside it. */
export function nameFrom(root: string, path: string): string {
  const name = relative(root, path);
  return /^\.\.(\/|$)/.test(name) || isAbsolute(name) ? path : name;
}

export function readSource(path: string, role: Source["role"], root: string): SourceText {
  const refuse = (message: string, fix: string): InputError =>
    new InputError({ file: nameFrom(root, path), message, fix });
  let bytes: Buffer;
  try {
    const stats = statSync(path);
    if (!stats.isFile())
      throw refuse("This is not a regular file.", `Name the Markdown file of the ${role}.`);
    if (stats.size > MAX_SOURCE_BYTES)
      throw refuse(`It is larger than the limit of ${MAX_SOURCE_BYTES / 1024} KB.`, "Keep only the duties.");
    bytes = readFileSync(path);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = hasCode(error, "ENOENT", "ENOTDIR") ? "There is no such file." : messageOf(error);
    throw refuse(cause, `Check the path of the ${role}. \`pawl window init\` writes a charter.`);
  }
  if (!isUtf8(bytes) || bytes.includes(0)) throw refuse("It is not UTF-8 text.", "Save it as UTF-8.");
  return new SourceText(path, role, bytes.toString("utf8"), root);
}

/** Spaces in place of text, so that every offset and line stays where it was. */
export function blank(text: string): string {
  return text.replace(/[^\r\n]/g, " ");
}
