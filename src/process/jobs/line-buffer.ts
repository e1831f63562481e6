const NEWLINE = 0x0a;
export const LONGEST_LINE_BYTES = 4 * 1024 * 1024;

/** Turns chunks of bytes into whole lines of text, in bounded memory. */
export class LineBuffer {
  #pending: Buffer[] = [];
  #pendingBytes = 0;

  /** Returns the lines that this chunk completes. The excess of an overlong line is dropped. */
  push(chunk: Buffer): string {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end === 0) {
      this.#keep(chunk);
      return "";
    }
    const isCut = this.#pendingBytes >= LONGEST_LINE_BYTES;
    this.#pending.push(chunk.subarray(isCut ? chunk.indexOf(NEWLINE) : 0, end));
    const lines = this.flush();
    this.#keep(chunk.subarray(end));
    return lines;
  }

  flush(): string {
    const text = Buffer.concat(this.#pending).toString("utf8");
    this.#pending = [];
    this.#pendingBytes = 0;
    return text;
  }

  #keep(bytes: Buffer): void {
    if (bytes.length === 0 || this.#pendingBytes >= LONGEST_LINE_BYTES) return;
    this.#pending.push(bytes);
    this.#pendingBytes += bytes.length;
  }
}
