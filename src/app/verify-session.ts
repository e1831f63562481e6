import { hasCode, messageOf } from "../core/errors.ts";
import { type JournalVerdict, verifyJournal } from "../journal/verify-journal.ts";
import type { Session } from "./session.ts";

/** A file that SQLite cannot even open is a finding, not a crash. */
export function verifyJournalOf(session: Session): JournalVerdict {
  try {
    return verifyJournal(session.journal);
  } catch (error) {
    if (!hasCode(error, "SQLITE_CORRUPT", "SQLITE_NOTADB")) throw error;
    return {
      ok: false,
      events: 0,
      head: "",
      problems: [`${session.places.journal} is damaged: ${messageOf(error)}.`],
    };
  }
}
