import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sha256 } from "../../src/core/digest.ts";
import { requireOperator } from "../../src/gates/operator.ts";
import type { AdmissionRequest } from "../../src/windows/admission/admission-record.ts";
import { readLatestAdmission } from "../../src/windows/admission/admission-store.ts";
import { evaluateAdmission } from "../../src/windows/admission/evaluate-admission.ts";
import {
  admitNatively,
  recordApproval,
  recordHistoryRead,
  recordReaffirmation,
} from "../../src/windows/admission/record-admission.ts";
import { authorityOf } from "./authority-rig.ts";

const TEXT = "# Night\n\nThe runner must report every 3 hours.\n";
const HISTORY =
  "2026-03-01 the deploy failed\n\n2026-03-04 we rolled it back\n2026-03-04 we rolled it back\n";
const RITUAL: AdmissionRequest["requires"] = { observers: 2, reaffirmations: ["start", "middle", "end"] };

function setUp() {
  const home = authorityOf({}, { admission: RITUAL });
  const charter = home.packageOf(TEXT);
  const source = home.write("history.txt", HISTORY);
  const steps = {
    approve: () => recordApproval(home, charter, requireOperator(home.places)),
    reaffirm: (phase, recital = TEXT) => recordReaffirmation(home, charter, { phase, by: "agent", recital }),
    read: (observer: string, more = {}) =>
      recordHistoryRead(home, charter, {
        observer,
        source,
        quotes: ["deploy failed"],
        assessment: "Take care.",
        ...more,
      }),
  };
  const judge = (request: Partial<AdmissionRequest> = {}, places = home.places) =>
    evaluateAdmission({ ...home, places }, { package: charter, requires: RITUAL, ...request }).issues.map(
      ({ code, path }) => `${code} ${path}`,
    );
  const doAll = () => [
    steps.approve(),
    ...RITUAL.reaffirmations.map((phase) => steps.reaffirm(phase)),
    steps.read("one"),
    steps.read("two"),
  ];
  return { home, charter, source, judge, doAll, ...steps };
}

test("the gate names all that is missing, writes nothing, and admits once it is there", () => {
  const { home, judge, doAll } = setUp();

  expect(judge()).toEqual([
    "approval-missing approval",
    "reaffirmation-missing reaffirmations.start",
    "reaffirmation-missing reaffirmations.middle",
    "reaffirmation-missing reaffirmations.end",
    "history-read-missing historyReads[0]",
    "history-read-missing historyReads[1]",
  ]);
  expect(home.journal.head().seq).toBe(0);

  doAll();
  expect(judge()).toEqual([]);
});

test("Pawl works out what a history read covered", () => {
  expect(setUp().read("one")).toMatchObject({
    corpus: {
      count: 2,
      from: "2026-03-01",
      to: "2026-03-04",
      sha256: sha256("2026-03-01 the deploy failed\n2026-03-04 we rolled it back"),
    },
  });
});

test("a history may grow after it was read, but not change", () => {
  const { home, source, judge, doAll } = setUp();
  doAll();

  appendFileSync(source, "2026-03-05 all is well\n");
  expect(judge()).toEqual([]);

  home.write("history.txt", HISTORY.replace("failed", "worked"));
  expect(judge()).toEqual([
    "corpus-changed historyReads[0].corpus.sha256",
    "corpus-changed historyReads[1].corpus.sha256",
  ]);
});

test("the journal is a history too", () => {
  const { home, read, judge } = setUp();
  home.journal.append("notes", [{ type: "something.happened" }]);

  expect(read("one", { source: "journal", quotes: ["something.happened"] })).toMatchObject({
    corpus: { count: 1 },
  });
  expect(judge({ requires: { observers: 1, reaffirmations: [] } })).toEqual(["approval-missing approval"]);
});

test("an edit of a source voids the records", () => {
  const { home, judge, doAll } = setUp();
  doAll();

  const edited = home.packageOf(`${TEXT}More.\n`);

  expect(judge()).toEqual(
    expect.arrayContaining([
      "source-changed package.sources[0].sha256",
      "recital-mismatch reaffirmations.end.recital",
    ]),
  );
  expect(judge({ package: edited })).toContain("approval-missing approval");
});

test("one observer does not count twice, and reaffirmations keep their order", () => {
  const { judge, approve, reaffirm, read } = setUp();
  approve();
  for (const phase of ["start", "end", "middle"]) reaffirm(phase, TEXT.replaceAll("\n", "\r\n"));
  read("one");
  read("ONE");

  expect(judge()).toEqual([
    "reaffirmation-out-of-order reaffirmations.end",
    "history-read-missing historyReads[1]",
  ]);
});

test("a record that would not pass is not made", () => {
  const { home, reaffirm, read } = setUp();

  expect(() => reaffirm("start", TEXT.replace("3", "4"))).toThrow("not the whole text");
  expect(() => read("one", { quotes: ["never said"] })).toThrow("Quote 1 is not in");
  expect(() => read("one", { quotes: [] })).toThrow("no quote");
  expect(() => read("one", { claimedCount: 3 })).toThrow("counted 3 entries");
  expect(() => read("one", { source: home.folder })).toThrow("is not a file");
  expect(home.journal.head().seq).toBe(0);
  expect(read("one", { claimedCount: 3, disclosure: "I counted the repeat." }).kind).toBe("history-read");
});

test("named records must exist, be this charter's and be this machine's", () => {
  const { home, judge, approve } = setUp();
  const requires = { observers: 0, reaffirmations: [] };
  const own = approve();
  const other = recordApproval(home, home.packageOf("Other.", "other.md"), requireOperator(home.places));

  expect(judge({ requires, records: [own.id] })).toEqual([]);
  expect(judge({ requires, records: ["nothing", other.id] })).toEqual([
    "record-missing records[0]",
    "record-for-other-package records[1]",
    "approval-missing approval",
  ]);
  expect(judge({ requires, records: [own.id] }, home.elsewhere)).toContain(
    "record-from-other-machine records[0]",
  );
  expect(judge({ requires }, home.elsewhere)).toEqual(["approval-missing approval"]);
});

test("an approval must be of this operator's credential", () => {
  const { home, charter, judge } = setUp();
  recordApproval(home, charter, { fingerprint: "somebody" });

  expect(judge()).toContain("approval-by-other-operator approval.operator");
});

test("native admission stores its exact input and output, once for each result", () => {
  const { home, charter, doAll } = setUp();
  const refused = admitNatively(home, "w", { ...charter, settings: {} });
  const { seq } = home.journal.head();
  admitNatively(home, "w", { ...charter, settings: {} });
  expect(home.journal.head().seq).toBe(seq);
  expect(readLatestAdmission(home.journal, "w")).toEqual(refused);

  const records = doAll().map(({ id }) => id);
  admitNatively(home, "w", { ...charter, settings: {} });

  const { adapter, input, output, digest } = readLatestAdmission(home.journal, "w") ?? refused;
  expect(input).toEqual({ package: charter, requires: RITUAL });
  expect(output).toEqual({ admitted: true, issues: [], records });
  expect(digest).toBe(sha256(JSON.stringify([adapter, input, output])));
});
