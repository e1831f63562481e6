import * as z from "zod";
import type { Failure } from "../core/failure.ts";
import { commitSchema, parcelSchema, usageSchema } from "./protocol.ts";

// What workers answer. No path or ref in a reply is used: the coordinator names its own.

const failureShape = z.object({ kind: z.string(), message: z.string() });
const failure = z.custom<Failure>((value) => failureShape.safeParse(value).success);

export const attemptReplySchema = z.object({
  end: z.union([
    z.object({ how: z.enum(["finished", "stopped", "forgotten"]) }),
    z.object({ how: z.literal("failed"), failure }),
  ]),
  seat: z.object({ worker: z.string(), slot: z.int().positive().optional() }).optional(),
  work: z.object({ commit: commitSchema, message: z.string() }).optional(),
  report: parcelSchema.optional(),
  transcript: parcelSchema.optional(),
  conversation: z.object({ id: z.string(), totals: usageSchema }).optional(),
  usage: usageSchema.optional(),
  denials: z.array(z.string()),
  warnings: z.array(z.string()).optional(),
  checkpoint: z.string().optional(),
  findings: z.object({ scanned: z.unknown(), candidates: z.unknown() }).partial().optional(),
});
export type AttemptReply = z.output<typeof attemptReplySchema>;

const checkResult = z.object({
  verdict: z.enum(["passed", "failed", "timed-out", "unrunnable", "flaky"]),
  exitCode: z.int().optional(),
  durationMs: z.number(),
  tail: z.string(),
  output: parcelSchema.optional(),
});

export const checkReplySchema = z.union([
  z.object({ setupFailure: failure }),
  z.object({ results: z.array(checkResult) }),
]);
export type CheckReply = z.output<typeof checkReplySchema>;

export const consultReplySchema = z.object({
  answer: z.string(),
  usage: usageSchema,
  failure: failure.optional(),
  transcript: parcelSchema.optional(),
});
export type ConsultReply = z.output<typeof consultReplySchema>;
