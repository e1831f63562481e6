import { messageOf } from "../../core/errors.ts";
import { type JournalVerdict, verifyJournal } from "../../journal/verify-journal.ts";
import { isDamage } from "../damaged-journal.ts";
import type { Session } from "../session.ts";

/** A file that SQLite cannot even open is a finding, not a crash. */
export function verifyJournalOf(session: Session): JournalVerdict {
  try {
    return verifyJournal(session.journal);
  } catch (error) {
    if (!isDamage(error)) throw error;
    return {
      ok: false,
      events: 0,
      head: "",
      problems: [`${session.places.journal} is damaged: ${messageOf(error)}.`],
    };
  }
}
