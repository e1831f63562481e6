import * as z from "zod";
import { openOwnTracker } from "../../app/loops/open-own-tracker.ts";
import type { Session } from "../../app/session.ts";
import { describeProblem } from "../../core/errors.ts";
import { type Item, type Tracker, TrackerUnreadable } from "../../trackers/tracker.ts";
import { noSuchItem } from "../../trackers/vet.ts";

export const itemId = z.coerce
  .string()
  .transform((id) => id.normalize("NFKC").trim().replace(/^#/, ""))
  .refine((id) => /^[1-9]\d{0,9}$/.test(id), {
    message: "it is not an item's number",
    params: { fix: "Write it as 12. `pawl tracker list` shows the numbers." },
  });

/** Works on the configured tracker in the operator's name. */
export async function useTracker<T>(
  session: Session,
  access: "read" | "write",
  work: (tracker: Tracker) => Promise<T>,
): Promise<T> {
  if (access === "write") session.createJournal();
  try {
    return await work(await openOwnTracker(session, { name: "operator", trusted: true }));
  } catch (error) {
    throw error instanceof TrackerUnreadable ? new Error(describeProblem(error), { cause: error }) : error;
  }
}

export async function findItem(tracker: Tracker, id: string): Promise<Item> {
  const item = await tracker.get(id);
  if (item === undefined) throw noSuchItem(id);
  return item;
}
