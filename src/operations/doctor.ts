import * as z from "zod";
import { examine } from "../app/examine.ts";
import { defineOperation } from "./operation.ts";

const finding = z.object({
  topic: z.string(),
  status: z.enum(["ok", "warning", "problem"]),
  message: z.string(),
  fix: z.string().optional(),
});

export const doctor = defineOperation({
  name: "doctor",
  authority: "anyone",
  input: z.object({}),
  output: z.object({ ok: z.boolean(), findings: z.array(finding) }),
  async run(_input, session) {
    const findings = await examine(session);
    return { ok: findings.every(({ status }) => status !== "problem"), findings };
  },
});
