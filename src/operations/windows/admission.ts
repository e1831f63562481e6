import * as z from "zod";
import { REAFFIRMATION_PHASES } from "../../config/window-schema.ts";
import { InputError } from "../../core/errors.ts";
import { requireOperator } from "../../gates/operator.ts";
import { packageOf } from "../../windows/admission/admission-record.ts";
import { evaluateAdmission } from "../../windows/admission/evaluate-admission.ts";
import { historyClaim } from "../../windows/admission/history-claim.ts";
import {
  admitNatively,
  recordApproval,
  recordHistoryRead,
  recordReaffirmation,
} from "../../windows/admission/record-admission.ts";
import { loadRecord } from "../../windows/site.ts";
import { defineOperation } from "../operation.ts";
import { issueView, locateHistory, name, openPackage, packageInput } from "./authority-inputs.ts";
import { useWindow } from "./use-window.ts";
import { text, windowInput } from "./window-inputs.ts";

const LONGEST_RECITAL = 1024 * 1024;

const admissionView = z.object({
  admitted: z.boolean(),
  issues: z.array(issueView),
  records: z.array(z.string()),
});

const recordView = z.looseObject({
  id: z.string(),
  kind: z.enum(["approval", "reaffirmation", "history-read"]),
  /** The digest of the package that it is about. */
  charter: z.string(),
  machine: z.string(),
  at: z.number(),
});

export type AdmissionView = z.output<typeof admissionView>;
export type RecordView = z.output<typeof recordView>;

export const admissionCheck = defineOperation({
  name: "window.admission.check",
  summary: "Judge a charter against the stored approval, reaffirmations and history reads.",
  authority: "anyone",
  readOnly: true,
  input: packageInput.extend({ records: z.array(text).max(100).optional() }),
  output: admissionView.extend({ digest: z.string() }),
  async run(input, session) {
    const { authority, charter } = await openPackage(session, input);
    const request = {
      package: packageOf(charter),
      requires: authority.settings.admission,
      records: input.records,
    };
    return { ...evaluateAdmission(authority, request), digest: charter.digest };
  },
});

export const admissionApprove = defineOperation({
  name: "window.admission.approve",
  summary: "Approve the exact content of a charter.",
  authority: "operator",
  input: packageInput.extend({ digest: text.optional() }),
  output: recordView,
  async run(input, session) {
    const { authority, charter } = await openPackage(session, input);
    if ((input.digest ?? charter.digest) !== charter.digest) {
      const message = `The charter's digest is ${charter.digest}, so it is not what you saw.`;
      throw new InputError({ message, fix: "Read it again with `pawl window explain`." }, "refused");
    }
    session.createJournal();
    return { ...recordApproval(authority, charter, requireOperator(session.places)) };
  },
});

export const admissionReaffirm = defineOperation({
  name: "window.admission.reaffirm",
  summary: "Record a recital of a charter's tenets, if it is whole and current.",
  authority: "caller",
  input: packageInput.extend({
    phase: z.enum(REAFFIRMATION_PHASES),
    recital: z.string().max(LONGEST_RECITAL),
    by: name.default("operator"),
  }),
  output: recordView,
  async run(input, session) {
    const { authority, charter } = await openPackage(session, input);
    session.createJournal();
    return { ...recordReaffirmation(authority, charter, input) };
  },
});

export const admissionHistoryRead = defineOperation({
  name: "window.admission.history-read",
  summary: "Record that an observer has read the history, if the quotes and the count bear that out.",
  authority: "caller",
  input: packageInput.extend({ ...historyClaim.shape, observer: name, history: text.optional() }),
  output: recordView,
  async run(input, session) {
    const { authority, charter } = await openPackage(session, input);
    session.createJournal();
    return {
      ...recordHistoryRead(authority, charter, { ...input, source: locateHistory(session, input.history) }),
    };
  },
});

export const admissionNative = defineOperation({
  name: "window.admission.native",
  summary: "Run the admission gate for a window, and store its exact input and output.",
  authority: "caller",
  input: windowInput,
  output: z.object({
    window: z.string(),
    adapter: z.string(),
    input: z.object({ package: z.unknown(), requires: z.unknown() }),
    output: admissionView,
    digest: z.string(),
    machine: z.string(),
    at: z.number(),
  }),
  async run(input, session) {
    const site = await useWindow(session, input);
    return admitNatively(site, site.window, loadRecord(site).charter);
  },
});
