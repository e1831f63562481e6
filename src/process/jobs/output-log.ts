import { createHash } from "node:crypto";
import { closeSync, openSync, writeSync } from "node:fs";

const OUTPUT_CAP_BYTES = 64 * 1024 * 1024;
const TAIL_LENGTH = 8 * 1024;

/** A job's output file. Past the cap it keeps only the end, where a failure usually shows. */
export class OutputLog {
  tail = "";
  readonly #file: string;
  readonly #hash = createHash("sha256");
  #descriptor: number | undefined;
  #bytes = 0;
  #isCut = false;

  constructor(file: string) {
    this.#file = file;
  }

  append(text: string): void {
    this.tail = (text.length >= TAIL_LENGTH ? text : this.tail + text).slice(-TAIL_LENGTH);
    this.#isCut ||= this.#bytes + Buffer.byteLength(text) > OUTPUT_CAP_BYTES;
    if (!this.#isCut) this.#write(text);
  }

  /** Returns the file's digest, if there is a file. */
  close(): string | undefined {
    if (this.#isCut) this.#write(`\n[Pawl cut this output here. It ended with:]\n${this.tail}`);
    if (this.#descriptor === undefined) return undefined;
    closeSync(this.#descriptor);
    return this.#hash.digest("hex");
  }

  #write(text: string): void {
    const bytes = Buffer.from(text);
    try {
      this.#descriptor ??= openSync(this.#file, "w");
      const written = writeSync(this.#descriptor, bytes);
      this.#hash.update(bytes.subarray(0, written));
      this.#bytes += written;
    } catch {
      // A full disk costs the rest of the transcript, not the job.
      this.#isCut = true;
    }
  }
}
