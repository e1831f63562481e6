import * as z from "zod";

const prose = z.string().trim().min(1).max(4000);

/** What an observer says of a history. Pawl checks the quotes and the count. */
export const historyClaim = z.object({
  quotes: z.array(z.string().trim().min(8).max(1000)).max(50).default([]),
  assessment: prose,
  claimedCount: z.coerce.number().int().nonnegative().optional(),
  disclosure: prose.optional(),
});
