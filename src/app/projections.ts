import { runProjection } from "../engine/store/run-projection.ts";
import { trailProjection } from "../engine/store/trail.ts";
import { gateProjection } from "../gates/gate-store.ts";
import type { Projection } from "../journal/journal.ts";
import { loopProjection } from "../loops/store/loop-projection.ts";
import { outboxProjection } from "../outbox/outbox-projection.ts";
import { planProjection } from "../plans/run/plan-orders.ts";
import { projectProjection } from "../projects/project-store.ts";
import { pullProjection } from "../pulls/pull-store.ts";
import { codeProjection } from "../queues/code/review-store.ts";
import { memoryProjection } from "../queues/store/memory.ts";
import { queueProjection } from "../queues/store/queue-projection.ts";
import { itemProjection } from "../trackers/built-in/item-store.ts";
import { filingProjection } from "../trackers/github/filing-store.ts";
import { admissionProjection } from "../windows/admission/admission-store.ts";
import { cadenceProjection } from "../windows/cadence/cadence-store.ts";
import { auditProjection } from "../windows/enforcement/audit-projection.ts";
import { livenessProjection } from "../windows/liveness/liveness-store.ts";
import { carrierProjection } from "../windows/preparation/carrier-store.ts";
import { episodeProjection } from "../windows/remediation/episode-store.ts";
import { windowProjection } from "../windows/store/window-projection.ts";

/** Every table of the journal. Each command loads these, so they import nothing heavy. */
export const PROJECTIONS: Projection[] = [
  runProjection,
  trailProjection,
  planProjection,
  gateProjection,
  outboxProjection,
  queueProjection,
  codeProjection,
  projectProjection,
  memoryProjection,
  loopProjection,
  admissionProjection,
  livenessProjection,
  cadenceProjection,
  carrierProjection,
  episodeProjection,
  windowProjection,
  auditProjection,
  itemProjection,
  filingProjection,
  pullProjection,
];
