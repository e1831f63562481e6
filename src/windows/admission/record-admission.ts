import { digestOf, sha256 } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import type { Operator } from "../../gates/operator.ts";
import type { Authority } from "../authority.ts";
import type { Charter } from "../charter/charter.ts";
import { identifyMachine } from "../machine.ts";
import {
  ADMISSION_STREAM,
  type AdmissionEvent,
  type AdmissionIssue,
  type AdmissionRecord,
  type CharterPackage,
  type NativeAdmission,
  packageOf,
  type ReaffirmationPhase,
  type RecordContent,
  type RecordOf,
} from "./admission-record.ts";
import { readLatestAdmission } from "./admission-store.ts";
import { LARGEST_HISTORY_BYTES, readCorpus } from "./corpus.ts";
import { evaluateAdmission } from "./evaluate-admission.ts";
import { hashRecital, vetHistoryRead, vetReaffirmation } from "./vet-record.ts";

const ADAPTER = "between-window-admission/1";

type Home = Omit<Authority, "settings">;

type HistoryClaim = Pick<
  RecordOf<"history-read">,
  "observer" | "quotes" | "assessment" | "claimedCount" | "disclosure"
> & { source: string; upTo?: number };

/** Opening a window is the operator's approval of its charter, so that records one too. */
export function recordApproval(
  home: Home,
  charter: CharterPackage,
  { fingerprint }: Operator,
): AdmissionRecord {
  return record(home, charter, { kind: "approval", operator: fingerprint });
}

export function recordReaffirmation(
  home: Home,
  charter: CharterPackage,
  { phase, by, recital }: { phase: ReaffirmationPhase; by: string; recital: string },
): AdmissionRecord {
  const content = { kind: "reaffirmation", phase, by, recitalSha256: hashRecital(recital) } as const;
  refuseIfAny(vetReaffirmation(charter, content, "reaffirmation"));
  return record(home, charter, content);
}

export function recordHistoryRead(home: Home, charter: CharterPackage, claim: HistoryClaim): AdmissionRecord {
  const { source, upTo, observer, quotes, assessment, claimedCount, disclosure } = claim;
  const corpus = readCorpus(home.journal, source, upTo)?.facts;
  if (corpus === undefined) {
    throw new InputError({
      message: `${source} is not a file of at most ${LARGEST_HISTORY_BYTES / 2 ** 20} MB.`,
      fix: "Name a text file with one entry a line, or `journal`.",
    });
  }
  const content = {
    kind: "history-read",
    observer,
    corpus,
    quotes,
    assessment,
    claimedCount,
    disclosure,
  } as const;
  refuseIfAny(vetHistoryRead(home.journal, content, "historyRead"));
  return record(home, charter, content);
}

/**
 * Runs the gate for a window with the config's requirements, and stores its exact input and output.
 * It may be called at every tick: a repeat of the latest result is not stored again.
 */
export function admitNatively(authority: Authority, window: string, charter: Charter): NativeAdmission {
  const { journal, places, settings } = authority;
  const input = { package: packageOf(charter), requires: settings.admission };
  return journal.transaction(() => {
    const output = evaluateAdmission(authority, input);
    const digest = sha256(JSON.stringify([ADAPTER, input, output]));
    const { id: machine } = identifyMachine(places);
    const latest = readLatestAdmission(journal, window);
    if (latest?.digest === digest && latest.machine === machine) return latest;

    const admission = { window, adapter: ADAPTER, input, output, digest, machine, at: authority.now() };
    journal.append<AdmissionEvent>(ADMISSION_STREAM, [{ type: "admission.judged", admission }], admission.at);
    return admission;
  });
}

function refuseIfAny(issues: AdmissionIssue[]): void {
  if (issues.length > 0) throw new InputError(issues, "refused");
}

function record(
  { journal, places, now }: Home,
  { digest }: CharterPackage,
  content: RecordContent,
): AdmissionRecord {
  return journal.transaction(() => {
    const id = `r${digestOf([journal.head().hash, digest, content], 10)}`;
    const made = { ...content, id, charter: digest, machine: identifyMachine(places).id, at: now() };
    journal.append<AdmissionEvent>(ADMISSION_STREAM, [{ type: "admission.recorded", record: made }], made.at);
    return made;
  });
}
