import * as z from "zod";
import type { Finding } from "../../app/upkeep/finding.ts";

const finding = z.object({
  topic: z.string(),
  status: z.enum(["ok", "warning", "problem"]),
  message: z.string(),
  fix: z.string().optional(),
});

export const findingsView = z.object({ ok: z.boolean(), findings: z.array(finding) });

export type FindingsView = z.output<typeof findingsView>;

export function viewFindings(findings: Finding[]): FindingsView {
  return { ok: findings.every(({ status }) => status !== "problem"), findings };
}
