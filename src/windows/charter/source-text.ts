import { isAbsolute, relative } from "node:path";
import { readInputFile } from "../../config/read-input-file.ts";
import { sha256 } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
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
  const file = nameFrom(root, path);
  const text = readInputFile(path, file, { noun: "charter", largestBytes: MAX_SOURCE_BYTES });
  if (text !== undefined) return new SourceText(path, role, text, root);
  const fix = `Check the path of the ${role}. \`pawl window init\` writes a charter.`;
  throw new InputError({ file, message: "There is no such file.", fix });
}

/** Spaces in place of text, so that every offset and line stays where it was. */
export function blank(text: string): string {
  return text.replace(/[^\r\n]/g, " ");
}
