import type { REAFFIRMATION_PHASES } from "../../config/window-schema.ts";
import type { Charter } from "../charter/charter.ts";

export type ReaffirmationPhase = (typeof REAFFIRMATION_PHASES)[number];

/** The exact content that records are about. */
export type CharterPackage = Pick<Charter, "digest" | "sources"> & { plan?: string };

export function packageOf({ digest, sources, settings }: Charter): CharterPackage {
  return { digest, sources, plan: settings.plan };
}

/** What a history read covered. Pawl works out all of it. */
export interface CorpusFacts {
  /** `journal`, or a file's absolute path. */
  source: string;
  /** The last event or line that it holds. The source may grow after that. */
  upTo: number;
  count: number;
  from?: string;
  to?: string;
  extraction: string;
  dedupe: string;
  sha256: string;
}

export type RecordContent =
  | { kind: "approval"; operator: string }
  | { kind: "reaffirmation"; phase: ReaffirmationPhase; by: string; recitalSha256: string }
  | {
      kind: "history-read";
      observer: string;
      corpus: CorpusFacts;
      quotes: string[];
      assessment: string;
      /** How many entries the observer counted. */
      claimedCount?: number;
      /** Why that is not the corpus's count. */
      disclosure?: string;
    };

export type AdmissionRecord = RecordContent & { id: string; charter: string; machine: string; at: number };

export type RecordOf<Kind extends AdmissionRecord["kind"]> = Extract<AdmissionRecord, { kind: Kind }>;

export interface AdmissionRequest {
  package: CharterPackage;
  requires: { observers: number; reaffirmations: ReaffirmationPhase[] };
  /** The ids of the records to judge. Absent: the package's own. */
  records?: string[];
}

type IssueCode =
  | "source-changed"
  | "record-missing"
  | "record-for-other-package"
  | "record-from-other-machine"
  | "approval-missing"
  | "approval-by-other-operator"
  | "reaffirmation-missing"
  | "reaffirmation-out-of-order"
  | "recital-mismatch"
  | "history-read-missing"
  | "corpus-changed"
  | "quote-not-found"
  | "count-mismatch-undisclosed";

export interface AdmissionIssue {
  code: IssueCode;
  /** Such as `historyReads[1].quotes[0]`. */
  path: string;
  message: string;
  fix: string;
}

export interface AdmissionResult {
  admitted: boolean;
  issues: AdmissionIssue[];
  /** The ids of the records that were judged. */
  records: string[];
}

/** One run of the gate for a window, with exactly what went in and what came out. */
export interface NativeAdmission {
  window: string;
  adapter: string;
  input: AdmissionRequest;
  output: AdmissionResult;
  /** SHA-256 of the adapter, the input and the output. */
  digest: string;
  machine: string;
  at: number;
}

export const ADMISSION_STREAM = "admission";

export type AdmissionEvent =
  | { type: "admission.recorded"; record: AdmissionRecord }
  | { type: "admission.judged"; admission: NativeAdmission };
