import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { hasCode } from "../core/errors.ts";
import { LONGEST_LINE_BYTES } from "./jobs/line-buffer.ts";

const NEWLINE = 0x0a;
const SCAN_BYTES = 16 * 1024;

/** With neither `from` nor `before`: the end of the file. */
export interface Range {
  from?: number;
  before?: number;
  bytes: number;
}

/** Whole lines. Reading on `from` its `to`, or back `before` its `from`, skips and repeats nothing. */
interface Lines {
  from: number;
  to: number;
  size: number;
  text: string;
}

/** Reads a part of a file, in a time that does not depend on the file's size. A missing file is empty. */
export function readLines(file: string, range: Range): Lines {
  let descriptor: number;
  try {
    descriptor = openSync(file, "r");
  } catch (error) {
    if (hasCode(error, "ENOENT")) return { from: 0, to: 0, size: 0, text: "" };
    throw error;
  }
  try {
    const { size } = fstatSync(descriptor);
    const end = Math.min(size, range.from === undefined ? (range.before ?? size) : range.from + range.bytes);
    const start = Math.min(size, range.from ?? Math.max(0, end - range.bytes));
    const from = start === size ? size : findLineStart(descriptor, start);
    const to = findLineEnd(descriptor, end, size);
    return { from, to, size, text: readBytes(descriptor, from, to).toString("utf8") };
  } finally {
    closeSync(descriptor);
  }
}

function readBytes(descriptor: number, from: number, to: number): Buffer {
  const bytes = Buffer.alloc(to - from);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, from));
}

/** A line that is longer than any that a job writes is cut at the offset. */
function findLineStart(descriptor: number, offset: number): number {
  for (let end = offset; offset - end <= 2 * LONGEST_LINE_BYTES; end -= SCAN_BYTES) {
    const start = Math.max(0, end - SCAN_BYTES);
    const found = readBytes(descriptor, start, end).lastIndexOf(NEWLINE);
    if (found >= 0 || start === 0) return start + found + 1;
  }
  return offset;
}

function findLineEnd(descriptor: number, offset: number, size: number): number {
  if (offset === 0) return 0;
  for (let start = offset - 1; start - offset <= 2 * LONGEST_LINE_BYTES; start += SCAN_BYTES) {
    const end = Math.min(size, start + SCAN_BYTES);
    const found = readBytes(descriptor, start, end).indexOf(NEWLINE);
    if (found >= 0) return start + found + 1;
    if (end === size) return size;
  }
  return offset;
}
