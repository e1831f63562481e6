import fc from "fast-check";
import { expect, test } from "vitest";
import { readFindings } from "../../src/loops/read-findings.ts";

test("null stands for what is absent", () => {
  const report = { question: null, changed: null, candidates: [{ title: "Fix it", body: null }] };
  expect(readFindings(report)).toEqual({ candidates: [{ title: "Fix it" }] });
});

test("a report with too many candidates is refused", () => {
  expect(readFindings({ candidates: Array(1001).fill("Fix it") })).toMatchObject({ cause: "report" });
});

test("any report is refused in one line, or keeps every candidate", () => {
  const candidates = fc.array(fc.oneof(fc.string(), fc.record({ title: fc.string() }), fc.jsonValue()));
  const reports = fc.record({ candidates, question: fc.jsonValue() }, { requiredKeys: ["candidates"] });
  const property = fc.property(reports, (report) => {
    const findings = readFindings(report);
    if ("cause" in findings) expect(findings.what).toMatch(/^Its report cannot be read \(.+\)$/);
    else expect(findings.candidates).toHaveLength(report.candidates.length);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
