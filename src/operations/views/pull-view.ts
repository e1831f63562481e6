import * as z from "zod";
import { PULL_STATES, type Pull } from "../../pulls/pull.ts";

// Lazy, as `pawl status` only needs its type.
export const pullView = z.lazy(() =>
  z.object({
    run: z.string(),
    state: z.enum(PULL_STATES),
    summary: z.string(),
    next: z.string().optional(),
    number: z.number().optional(),
    url: z.string().optional(),
    base: z.string(),
    branch: z.string(),
    /** The commit that was last pushed. */
    head: z.string().optional(),
    revisions: z.number(),
    /** As of the last poll. */
    checks: z.array(z.object({ name: z.string(), state: z.string() })),
  }),
);

export type PullView = z.output<typeof pullView>;

export function viewPull({
  run,
  standing,
  number,
  url,
  base,
  branch,
  head,
  rounds,
  sighting,
}: Pull): PullView {
  return {
    run,
    ...standing,
    number,
    url,
    base,
    branch,
    head: head?.commit,
    revisions: rounds,
    checks: sighting?.checks ?? [],
  };
}
