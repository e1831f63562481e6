import { REAFFIRMATION_PHASES } from "../../config/window-schema.ts";
import { shellQuote } from "../../core/shell.ts";
import { readFingerprint } from "../../gates/operator.ts";
import type { Authority } from "../authority.ts";
import { findStaleSources } from "../charter/find-stale-sources.ts";
import { identifyMachine } from "../machine.ts";
import type {
  AdmissionIssue,
  AdmissionRecord,
  AdmissionRequest,
  AdmissionResult,
  RecordOf,
} from "./admission-record.ts";
import { listAdmissionRecords, readAdmissionRecord } from "./admission-store.ts";
import { vetHistoryRead, vetReaffirmation } from "./vet-record.ts";

type Home = Pick<Authority, "journal" | "places">;

/** The gate. It hashes every source and corpus again, and writes nothing to the journal. */
export function evaluateAdmission(home: Home, request: AdmissionRequest): AdmissionResult {
  const { records, issues: unusable } = chooseRecords(home, request);
  const issues = [
    ...checkSources(request),
    ...unusable,
    ...checkApproval(home, request, records),
    ...checkReaffirmations(request, records),
    ...checkHistoryReads(home, request, records),
  ];
  return { admitted: issues.length === 0, issues, records: records.map(({ id }) => id) };
}

function chooseRecords(
  { journal, places }: Home,
  request: AdmissionRequest,
): { records: AdmissionRecord[]; issues: AdmissionIssue[] } {
  const { id: machine } = identifyMachine(places);
  const own = listAdmissionRecords(journal, request.package.digest).filter(
    (record) => record.machine === machine,
  );
  const named = request.records;
  if (named === undefined) return { records: own, issues: [] };

  const issues = named.flatMap((id, index): AdmissionIssue[] => {
    const record = readAdmissionRecord(journal, id);
    const issue = { path: `records[${index}]`, fix: "Name a record that was made here, for this charter." };
    if (record === undefined)
      return [{ ...issue, code: "record-missing", message: `There is no record ${id}.` }];
    if (record.charter !== request.package.digest)
      return [{ ...issue, code: "record-for-other-package", message: `${id} is about other content.` }];
    if (record.machine !== machine)
      return [{ ...issue, code: "record-from-other-machine", message: `${id} was made on another machine.` }];
    return [];
  });
  return { records: own.filter(({ id }) => named.includes(id)), issues };
}

/** With the plan and the tenets, since a record that is made without them is about other content. */
function spellCommand(verb: string, { package: { sources, plan } }: AdmissionRequest): string {
  const files = sources.map(({ path, role }) => `${role === "tenets" ? "--tenets " : ""}${shellQuote(path)}`);
  const flags = plan === undefined ? [] : ["--plan", shellQuote(plan)];
  return ["pawl window admission", verb, ...files, ...flags].join(" ");
}

function checkSources({ package: { sources } }: AdmissionRequest): AdmissionIssue[] {
  return findStaleSources(sources).map((source) => ({
    code: "source-changed",
    path: `package.sources[${sources.indexOf(source)}].sha256`,
    message: `${source.path} is no longer what was compiled.`,
    fix: "Undo the edit, or compile and approve the new text.",
  }));
}

function checkApproval(
  { places }: Home,
  request: AdmissionRequest,
  records: AdmissionRecord[],
): AdmissionIssue[] {
  const approval = records.findLast((record) => record.kind === "approval");
  const fix = `Read ${request.package.sources[0].path}, then run \`${spellCommand("approve", request)}\`.`;
  if (approval === undefined)
    return [
      {
        code: "approval-missing",
        path: "approval",
        message: "The operator has not approved this charter.",
        fix,
      },
    ];
  if (approval.operator === readFingerprint(places)) return [];
  const message = "The approval was given with another operator's credential.";
  return [{ code: "approval-by-other-operator", path: "approval.operator", message, fix }];
}

function checkReaffirmations(request: AdmissionRequest, records: AdmissionRecord[]): AdmissionIssue[] {
  const issues: AdmissionIssue[] = [];
  let previous = -1;
  for (const phase of REAFFIRMATION_PHASES.filter((each) => request.requires.reaffirmations.includes(each))) {
    const path = `reaffirmations.${phase}`;
    const fix = `Run \`${spellCommand("reaffirm", request)} --phase ${phase} --recital TEXT\`.`;
    const index = records.findLastIndex(
      (record) => record.kind === "reaffirmation" && record.phase === phase,
    );
    const record = records[index];
    if (record?.kind !== "reaffirmation") {
      issues.push({
        code: "reaffirmation-missing",
        path,
        message: `There is no ${phase} reaffirmation.`,
        fix,
      });
      continue;
    }
    if (index < previous) {
      const message = `The ${phase} reaffirmation was made before an earlier phase's.`;
      issues.push({ code: "reaffirmation-out-of-order", path, message, fix });
    }
    previous = Math.max(previous, index);
    issues.push(...vetReaffirmation(request.package, record, path));
  }
  return issues;
}

function checkHistoryReads(
  { journal }: Home,
  request: AdmissionRequest,
  records: AdmissionRecord[],
): AdmissionIssue[] {
  const { requires } = request;
  // An observer's latest read stands for them, so one observer never counts twice.
  const byObserver = new Map<string, RecordOf<"history-read">>();
  for (const record of records) {
    if (record.kind === "history-read") byObserver.set(record.observer.toLowerCase(), record);
  }
  const reads = [...byObserver.values()];
  const faults = reads.map((read, index) => vetHistoryRead(journal, read, `historyReads[${index}]`));
  if (faults.filter((issues) => issues.length === 0).length >= requires.observers) return [];

  const missing = Array.from(
    { length: requires.observers - reads.length },
    (_, index): AdmissionIssue => ({
      code: "history-read-missing",
      path: `historyReads[${reads.length + index}]`,
      message: `Observer ${reads.length + index + 1} of ${requires.observers} has not read the history.`,
      fix: `Run \`${spellCommand("history-read", request)} --observer NAME --quotes TEXT --assessment TEXT\`.`,
    }),
  );
  return [...faults.flat(), ...missing];
}
