import * as z from "zod";
import { runDigestView } from "./run-digest-view.ts";
import { actionsView, subjectView } from "./subject-view.ts";

/** Something that will not move until a person acts. */
const needView = z.object({
  subject: subjectView,
  /** One word, such as a gate's kind, a run's outcome or a loop's health. */
  state: z.string(),
  title: z.string(),
  detail: z.string().optional(),
  next: z.string().optional(),
  since: z.number().optional(),
  actions: actionsView,
});

export const overviewView = z.object({
  repository: z.string(),
  /** What ended, landed and was spent is counted from this time. */
  since: z.number(),
  headline: z.string(),
  needs: z.array(needView),
  running: z.array(runDigestView),
  /** Loops at a tick, and open windows. */
  standing: z.array(needView),
  ended: z.object({ count: z.number(), runs: z.array(runDigestView) }),
  landed: z.object({
    count: z.number(),
    tasks: z.array(
      z.object({
        run: z.string(),
        id: z.string(),
        title: z.string(),
        commit: z.string(),
        target: z.string(),
        at: z.number(),
        unverified: z.boolean(),
      }),
    ),
  }),
  /** Of attempts and reviews that have ended. `unpriced` of them named no cost, and are left out. */
  cost: z.object({ costUsd: z.number().nullable(), unpriced: z.number() }),
});

export type NeedView = z.output<typeof needView>;
export type OverviewView = z.output<typeof overviewView>;
