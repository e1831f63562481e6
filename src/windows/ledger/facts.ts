import type { Requery } from "./proof.ts";

/** One way in which a duty could be performed, such as one sink of a report. */
export interface ExecutionPath {
  name: string;
  /** Why it does nothing: it is muted, a dry run, or its program is missing. */
  obstacle?: string;
  /** Its quiet hours within the window. */
  silences?: { from: number; until: number }[];
}

/** What the world says now. Pawl reads all of it itself, and takes none from a caller. */
export interface Facts {
  now: number;
  /** The paths of the sources that have changed since they were compiled. */
  stale: string[];
  /** The live process that performs the window's duties, or the scheduler that is about to start one. */
  driver?: { name: string; heartbeatAt: number };
  /** By duty. One with no entry needs only the driver. */
  paths: Record<string, ExecutionPath[]>;
  /** By instance: when the outbox next tries its report, if that is held up. Null is never. */
  retries: Record<string, { at: number | null; reason: string }>;
  /** The instances that wait at an open gate: their own, or one of their run. */
  asked: string[];
  /** By nonce. A proof with no entry is unknown. */
  requeries: Record<string, Requery>;
  /** The digests of the waivers whose approval was found again. */
  approvals: string[];
  /** What the admission gate objects to. */
  admissionIssues: string[];
}
