import { admissionCheck, admissionNative } from "../operations/windows/admission.ts";
import {
  graduateEnforcement,
  recordShadowReport,
  showEnforcement,
  switchEnforcementOff,
} from "../operations/windows/enforcement.ts";
import { windowEvaluate, windowStatus } from "../operations/windows/inspect-window.ts";
import {
  cadenceStatus,
  cadenceTick,
  livenessAdvance,
  livenessRegister,
  livenessStatus,
  livenessTick,
} from "../operations/windows/liveness.ts";
import {
  preparationPromote,
  preparationRecover,
  preparationStart,
  preparationTerminalize,
} from "../operations/windows/preparation.ts";
import { remediationResolve } from "../operations/windows/remediation.ts";
import { windowCompile } from "../operations/windows/start-window.ts";
import {
  windowEvidence,
  windowReenable,
  windowRollback,
  windowTick,
  windowTransition,
  windowWaiver,
} from "../operations/windows/steer-window.ts";
import { defineRoute, type Route } from "./route.ts";

const NOT_ADMITTED = { 409: "The gate does not admit the charter, and lists its issues." };

const get = (path: string, operation: Route["operation"]): Route => ({ method: "get", path, operation });
const post = (path: string, operation: Route["operation"]): Route => ({ method: "post", path, operation });

export const WINDOW_ROUTES: Route[] = [
  get("/window-lifecycle", windowStatus),
  post("/window-lifecycle/compile", windowCompile),
  post("/window-lifecycle/evidence", windowEvidence),
  post("/window-lifecycle/evaluate", windowEvaluate),
  post("/window-lifecycle/tick", windowTick),
  post("/window-lifecycle/transition", windowTransition),
  defineRoute({
    method: "post",
    path: "/window-lifecycle/native-admission",
    operation: admissionNative,
    status: ({ output }) => (output.admitted ? 200 : 409),
    statuses: NOT_ADMITTED,
  }),
  post("/window-lifecycle/waiver", windowWaiver),
  post("/window-lifecycle/rollback", windowRollback),
  post("/window-lifecycle/reenable", windowReenable),
  get("/window-lifecycle/enforcement", showEnforcement),
  post("/window-lifecycle/enforcement/record-shadow", recordShadowReport),
  post("/window-lifecycle/enforcement/graduate", graduateEnforcement),
  post("/window-lifecycle/enforcement/off", switchEnforcementOff),
  post("/window-lifecycle/remediation/:obligationId/resolve", remediationResolve),
  defineRoute({
    method: "post",
    path: "/gate/between-window-admission",
    operation: admissionCheck,
    status: ({ admitted }) => (admitted ? 200 : 409),
    statuses: NOT_ADMITTED,
  }),
  post("/autonomous/preparation/start", preparationStart),
  post("/autonomous/preparation/:topic/recover", preparationRecover),
  post("/autonomous/preparation/:topic/promote", preparationPromote),
  post("/autonomous/preparation/:topic/terminalize", preparationTerminalize),
  post("/window-run-liveness/register", livenessRegister),
  get("/window-run-liveness", livenessStatus),
  post("/window-run-liveness/tick", livenessTick),
  post("/window-run-liveness/work-advance", livenessAdvance),
  get("/window-run-liveness/cadence", cadenceStatus),
  post("/window-run-liveness/cadence/tick", cadenceTick),
];
