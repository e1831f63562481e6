import type { Projection } from "../../journal/journal.ts";
import { type AuditEvent, startsChain } from "./audit-entry.ts";

/** Holds the current chain. Earlier ones remain in the journal's events. */
export const auditProjection: Projection = {
  name: "shadow_audit",
  tables: ["shadow_audit"],
  migrations: [
    `CREATE TABLE shadow_audit (
       seq INTEGER PRIMARY KEY, entry TEXT NOT NULL, hash TEXT NOT NULL, signature TEXT NOT NULL);`,
  ],
  apply(journal, { seq, event }) {
    if (event.type !== "enforcement.recorded") return;
    const { entry, hash, signature } = event as AuditEvent;
    if (startsChain(entry)) journal.sql("DELETE FROM shadow_audit").run();
    journal
      .sql("REPLACE INTO shadow_audit VALUES (?, ?, ?, ?)")
      .run(seq, JSON.stringify(entry), hash, signature);
  },
};
