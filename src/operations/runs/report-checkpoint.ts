import * as z from "zod";
import { addToReport } from "../../agents/add-to-report.ts";
import { defineOperation } from "../operation.ts";

const note = z.string().trim().min(1).max(10_000);

export const reportCheckpoint = defineOperation({
  name: "checkpoint",
  summary: "Note where an attempt stands, from inside it.",
  authority: "anyone",
  input: z.object({
    checkpoint: note,
    question: note.optional(),
  }),
  output: z.object({ checkpoint: z.string(), question: z.string().optional() }),
  run(report) {
    addToReport(report);
    return report;
  },
});
