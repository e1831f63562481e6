import * as z from "zod";
import { collectGarbage } from "../../app/upkeep/collect-garbage.ts";
import { durationSchema } from "../../config/duration-schema.ts";
import { defineOperation } from "../operation.ts";

export const gc = defineOperation({
  name: "gc",
  summary: "Free idle workspaces, and the snapshots and transcripts of landed tasks.",
  authority: "operator",
  input: z.object({ olderThan: durationSchema.prefault("7d"), all: z.boolean().optional() }),
  output: z.object({
    workspaces: z.number(),
    refs: z.number(),
    transcripts: z.number(),
    kept: z.array(z.string()),
  }),
  run: ({ olderThan, all }, session) => collectGarbage(session, all ? 0 : olderThan),
});
