import * as z from "zod";
import { verifyJournalOf } from "../../app/upkeep/verify-session.ts";
import { findBrokenLink, rebuildProjections } from "../../journal/verify-journal.ts";
import { defineOperation } from "../operation.ts";

const verdict = z.object({
  ok: z.boolean(),
  events: z.number(),
  head: z.string(),
  problems: z.array(z.string()),
});

export const journalVerify = defineOperation({
  name: "journal.verify",
  summary: "Check the hash chain, and that every table agrees with the events.",
  authority: "anyone",
  readOnly: true,
  replays: true,
  input: z.object({}),
  output: verdict,
  run: (_input, session) => verifyJournalOf(session),
});

export const journalRebuild = defineOperation({
  name: "journal.rebuild",
  summary: "Rebuild the journal's tables from its events.",
  authority: "operator",
  replays: true,
  input: z.object({}),
  output: verdict,
  run(_input, session) {
    // Tables are never built from events that cannot be trusted.
    if (findBrokenLink(session.journal) === undefined) rebuildProjections(session.journal);
    return verifyJournalOf(session);
  },
});
