import { hasCode, InputError, messageOf } from "../core/errors.ts";
import type { Session } from "./session.ts";

export function isDamage(error: unknown): boolean {
  return hasCode(error, "SQLITE_NOTADB", "SQLITE_CORRUPT");
}

/** SQLite's own words name neither the file nor a way out. Any other error stays as it is. */
export function explainDamage(error: unknown, session: Session): unknown {
  if (!isDamage(error)) return error;
  const problem = {
    file: session.places.journal,
    message: `The journal is damaged: ${messageOf(error)}.`,
    fix: "Put back a copy, or move `journal.db*` aside to start a new one. Commits and branches stay; runs, queues, loops, windows and gates are forgotten.",
  };
  return new InputError(problem, "disabled");
}
