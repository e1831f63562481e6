import { sha256 } from "../../core/digest.ts";
import type { Charter } from "../charter/charter.ts";
import type { Phase } from "../charter/duty.ts";

export const PERMITS = ["debt", "phase-transition"] as const;
export type Permit = (typeof PERMITS)[number];

export type Terms =
  | { kind: "waiver"; instances: string[]; phase: Phase; permit: Permit }
  | { kind: "rollback" }
  | { kind: "charter-change"; charter: Charter; texts: Record<string, string> };

/** Exactly what the operator is asked to approve. */
export type Payload = Terms & {
  id: string;
  reason: string;
  agentId: string;
  scope: string;
  window: string;
  nonce: string;
  nonTransferable: true;
  createdAt: number;
  expiresAt: number;
};

/** Something that takes effect once, when the operator has approved its digest at its gate. */
export interface WindowRequest {
  payload: Payload;
  digest: string;
  gate: string;
  state: "open" | "used" | "refused";
  refusal?: string;
}

/** SHA-256 of the payload as JSON with sorted keys. */
export function digestOfPayload(payload: Payload): string {
  return sha256(JSON.stringify(payload, (_key, value: unknown) => sortKeys(value)));
}

function sortKeys(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}
