import * as z from "zod";
import { EVIDENCE_CLASSES } from "../../windows/charter/duty.ts";
import { EXECUTOR_CLASSES } from "../../windows/ledger/executors.ts";
import { DUTY_STATUSES, WINDOW_STATES } from "../../windows/ledger/window.ts";

/** ISO 8601. */
const time = z.string();

export const objectionView = z.object({
  code: z.string(),
  message: z.string(),
  instance: z.string().optional(),
});

const proofView = z.object({
  nonce: z.string(),
  class: z.enum(EVIDENCE_CLASSES),
  at: time,
  passed: z.boolean(),
  late: z.boolean(),
  /** Whether it was found again. */
  holds: z.boolean(),
  summary: z.string(),
  producer: z.string(),
  payloadHash: z.string(),
});

const instanceView = z.object({
  id: z.string(),
  duty: z.string(),
  statement: z.string(),
  core: z.boolean(),
  phase: z.string(),
  eligibleAt: time,
  dueAt: time,
  /** The end of its grace. */
  deadline: time,
  status: z.enum(DUTY_STATUSES),
  reason: z.string().optional(),
  executor: z.enum(EXECUTOR_CLASSES),
  /** Its open gate. */
  gate: z.string().optional(),
  /** What shows that it is in hand. None of it proves it. */
  observations: z.array(z.object({ class: z.enum(EVIDENCE_CLASSES), summary: z.string() })),
  evidence: z.array(proofView),
});

/** `start` and `end` are byte offsets into the source's text. Lines count from 1. */
const spanView = z.object({
  file: z.string(),
  start: z.number(),
  end: z.number(),
  line: z.number(),
  endLine: z.number(),
});

const dutyView = z.object({
  id: z.string(),
  statement: z.string(),
  core: z.boolean(),
  actor: z.string(),
  phase: z.string(),
  form: z.string(),
  label: z.string().optional(),
  requiredEvidence: z.enum(EVIDENCE_CLASSES),
  /** The worst of its instances'. */
  status: z.enum(DUTY_STATUSES),
  reason: z.string().optional(),
  span: spanView,
});

export const requestView = z.object({
  id: z.string(),
  kind: z.enum(["waiver", "rollback", "charter-change"]),
  digest: z.string(),
  gate: z.string(),
  state: z.enum(["open", "used", "refused"]),
  reason: z.string(),
  refusal: z.string().optional(),
  instances: z.array(z.string()).optional(),
  permit: z.string().optional(),
  createdAt: time,
  expiresAt: time,
});

export const windowSummaryView = z.object({
  id: z.string(),
  title: z.string(),
  state: z.enum(WINDOW_STATES),
  summary: z.string(),
  /** The charter's path. */
  charter: z.string(),
  target: z.string(),
  createdAt: time,
  startedAt: time.optional(),
  endsAt: time.optional(),
  endedAt: time.optional(),
  proved: z.number(),
  troubled: z.number(),
  total: z.number(),
});

export const windowView = windowSummaryView.extend({
  agentId: z.string(),
  scope: z.string(),
  mode: z.enum(["off", "dry-run", "enforced"]),
  digest: z.string(),
  expiresAt: time,
  /** The one thing to do next. */
  next: z.string().optional(),
  /** What performs its duties. Absent: nothing does. */
  driver: z.string().optional(),
  /** The run of its plan. */
  run: z.string().optional(),
  /** Of that run, once it is registered. */
  liveness: z.object({ state: z.string(), reason: z.string() }).optional(),
  /** Its remediation episodes that are still open. */
  remedies: z.array(z.object({ instance: z.string(), remedy: z.string() })),
  /** The file that has every report and alarm. */
  log: z.string(),
  /** Its open gates. */
  gates: z.array(z.string()),
  admission: z
    .object({ passed: z.boolean(), digest: z.string(), objections: z.array(objectionView) })
    .optional(),
  /** What keeps it from closing. */
  objections: z.array(objectionView),
  sources: z.array(
    z.object({
      path: z.string(),
      role: z.string(),
      sha256: z.string(),
      stale: z.boolean(),
      text: z.string(),
    }),
  ),
  duties: z.array(dutyView),
  instances: z.array(instanceView),
  requests: z.array(requestView),
});

export type WindowView = z.output<typeof windowView>;
export type WindowSummaryView = z.output<typeof windowSummaryView>;
export type InstanceView = z.output<typeof instanceView>;
export type DutyView = z.output<typeof dutyView>;
export type RequestView = z.output<typeof requestView>;
