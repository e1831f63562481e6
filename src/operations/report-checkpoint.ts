import * as z from "zod";
import { addToReport } from "../agents/add-to-report.ts";
import { defineOperation } from "./operation.ts";

const note = z.string().trim().min(1).max(10_000);

export const reportCheckpoint = defineOperation({
  name: "checkpoint",
  summary: "Note where an attempt stands, from inside it",
  authority: "anyone",
  input: z.object({
    checkpoint: note.describe("One line on where the work stands"),
    question: note.optional().describe("For the operator. It opens a gate once the agent has stopped"),
  }),
  output: z.object({ checkpoint: z.string(), question: z.string().optional() }),
  run(report) {
    addToReport(report);
    return report;
  },
});
