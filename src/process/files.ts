import { linkSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { hasCode, InputError, type Problem } from "../core/errors.ts";

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EISDIR")) return undefined;
    throw error;
  }
}

export function readTextIfPresent(file: string): string | undefined {
  return unlessMissing(() => readFileSync(file, "utf8"));
}

export function readBytesIfPresent(file: string): Buffer | undefined {
  return unlessMissing(() => readFileSync(file));
}

export function listFolder(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

/** Reads a file that `writeRecord` wrote. Not for outside input, which needs a schema. */
export function readRecord<T>(file: string): T | undefined {
  const text = readTextIfPresent(file);
  return text ? (JSON.parse(text) as T) : undefined;
}

/** Writes a file for the user, with its folder. One that they already have is refused, by the name that they know. */
export function createFile(file: string, text: string, refusal: Pick<Problem, "file" | "fix">): void {
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(file, text, { flag: "wx" });
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
    const { file: shownAs, fix } = refusal;
    throw new InputError({ file: shownAs, message: "It exists already.", fix });
  }
}

/** A reader sees the old content or the new, never half of it. With `flush`, so does one after a power cut. */
export function replaceFile(file: string, content: string | Buffer, { flush = false } = {}): void {
  const draft = `${file}.${process.pid}.draft`;
  writeFileSync(draft, content, { flush });
  renameSync(draft, file);
}

export function writeRecord(file: string, record: unknown, indent?: number): void {
  replaceFile(file, JSON.stringify(record, null, indent));
}

/** For a record whose loss must not end the process that writes it, as on a full disk. */
export function saveIfPossible(file: string, record: unknown): void {
  try {
    writeRecord(file, record);
  } catch {
    // The runner meets the same fault at its next write to the journal, and reports it.
  }
}

/** Reads a file that only its owner may read, and makes it on first use. */
export function readOrCreateSecret(file: string, create: () => string): string {
  const known = readTextIfPresent(file);
  if (known !== undefined) return known;

  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, create(), { mode: 0o600 });
  try {
    linkSync(draft, file);
  } catch (error) {
    // Another process was first; its secret stands.
    if (!hasCode(error, "EEXIST")) throw error;
  }
  rmSync(draft);
  return readFileSync(file, "utf8");
}
