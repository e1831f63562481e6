import { statSync } from "node:fs";
import { sha256 } from "../../core/digest.ts";
import { foldText } from "../../core/text.ts";
import { formatIso } from "../../core/time.ts";
import type { Journal } from "../../journal/journal.ts";
import { readBytesIfPresent } from "../../process/files.ts";
import { ADMISSION_STREAM, type CorpusFacts } from "./admission-record.ts";

export const JOURNAL_SOURCE = "journal";
export const LARGEST_HISTORY_BYTES = 32 * 1024 * 1024;

const DATE = /\d{4}-\d{2}-\d{2}/;

interface Corpus {
  facts: CorpusFacts;
  entries: string[];
}

/** The history as it is now, up to an event or a line. Undefined when the file is missing or too large. */
export function readCorpus(
  journal: Journal,
  source: string,
  upTo = Number.POSITIVE_INFINITY,
): Corpus | undefined {
  const read = source === JOURNAL_SOURCE ? readEvents(journal, upTo) : readLines(source, upTo);
  if (read === undefined) return undefined;

  const { lines, last, extraction } = read;
  const entries = [...new Set(lines.map(foldText).filter(Boolean))];
  const dates = entries.flatMap((entry) => DATE.exec(entry) ?? []).sort();
  const facts = {
    source,
    upTo: last,
    count: entries.length,
    from: dates[0],
    to: dates.at(-1),
    extraction,
    dedupe: "identical entries count once",
    sha256: sha256(entries.join("\n")),
  };
  return { facts, entries };
}

interface Lines {
  lines: string[];
  last: number;
  extraction: string;
}

function readEvents(journal: Journal, upTo: number): Lines {
  const lines: string[] = [];
  let last = 0;
  for (const { seq, at, stream, data } of journal.rows()) {
    if (seq > upTo) break;
    last = seq;
    if (stream !== ADMISSION_STREAM) lines.push(`${formatIso(at)} ${stream} ${data}`);
  }
  return { lines, last, extraction: "one entry for each event, but for admission's own" };
}

function readLines(file: string, upTo: number): Lines | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > LARGEST_HISTORY_BYTES) return undefined;
  const lines = new TextDecoder().decode(readBytesIfPresent(file)).trimEnd().split("\n").slice(0, upTo);
  return { lines, last: lines.length, extraction: "one entry for each line that is not blank" };
}
