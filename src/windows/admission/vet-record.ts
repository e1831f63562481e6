import { sha256 } from "../../core/digest.ts";
import { foldText } from "../../core/text.ts";
import type { Journal } from "../../journal/journal.ts";
import { readBytesIfPresent } from "../../process/files.ts";
import type { Source } from "../charter/charter.ts";
import type { AdmissionIssue, CharterPackage, RecordContent } from "./admission-record.ts";
import { readCorpus } from "./corpus.ts";

type ContentOf<Kind> = Extract<RecordContent, { kind: Kind }>;

const READ_AGAIN = "Read it again, and record that with `pawl window admission history-read`.";

/** What a reaffirmation recites: the tenets or, with none, the charter. */
export function listRecitedSources({ sources }: CharterPackage): Source[] {
  const tenets = sources.filter(({ role }) => role === "tenets");
  return tenets.length > 0 ? tenets : sources;
}

export function hashRecital(text: string): string {
  return sha256(foldText(text));
}

export function vetReaffirmation(
  charter: CharterPackage,
  { recitalSha256 }: ContentOf<"reaffirmation">,
  path: string,
): AdmissionIssue[] {
  const paths = listRecitedSources(charter).map((source) => source.path);
  const whole = paths.map((file) => new TextDecoder().decode(readBytesIfPresent(file))).join("\n");
  if (recitalSha256 === hashRecital(whole)) return [];
  const message = `The recital is not the whole text of ${paths.join(" and ")}.`;
  return [
    {
      code: "recital-mismatch",
      path: `${path}.recital`,
      message,
      fix: "Recite it as it is now, word for word.",
    },
  ];
}

export function vetHistoryRead(
  journal: Journal,
  read: ContentOf<"history-read">,
  path: string,
): AdmissionIssue[] {
  const { source, upTo, count } = read.corpus;
  const corpus = readCorpus(journal, source, upTo);
  if (corpus?.facts.sha256 !== read.corpus.sha256) {
    const message = `The history that ${read.observer} read, ${source}, has changed or is gone.`;
    return [{ code: "corpus-changed", path: `${path}.corpus.sha256`, message, fix: READ_AGAIN }];
  }

  const issues: AdmissionIssue[] = [];
  const fix = "Quote a part of one entry, word for word.";
  if (read.quotes.length === 0 && count > 0)
    issues.push({ code: "quote-not-found", path: `${path}.quotes`, message: "The read has no quote.", fix });
  for (const [index, quote] of read.quotes.map(foldText).entries()) {
    if (corpus.entries.some((entry) => entry.includes(quote))) continue;
    const message = `Quote ${index + 1} is not in ${source}.`;
    issues.push({ code: "quote-not-found", path: `${path}.quotes[${index}]`, message, fix });
  }
  if ((read.claimedCount ?? count) !== count && read.disclosure === undefined) {
    issues.push({
      code: "count-mismatch-undisclosed",
      path: `${path}.claimedCount`,
      message: `${read.observer} counted ${read.claimedCount} entries, and ${source} has ${count}.`,
      fix: "Read the rest, or explain the difference with --disclosure.",
    });
  }
  return issues;
}
