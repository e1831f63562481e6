import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rebuildProjections } from "../../../src/journal/verify-journal.ts";
import { NOTICE_STATES } from "../../../src/outbox/notice.ts";
import { listDeliveries } from "../../../src/outbox/outbox-queries.ts";
import { adjudicate } from "../../../src/windows/enforcement/adjudicate.ts";
import { announceMode } from "../../../src/windows/enforcement/announce-mode.ts";
import { appendEntries, withChain } from "../../../src/windows/enforcement/audit-chain.ts";
import { enforce, readMode } from "../../../src/windows/enforcement/enforce.ts";
import { graduate, recordShadow, switchMode } from "../../../src/windows/enforcement/graduate.ts";
import { LONGEST_DRY_RUN_MS, readStanding } from "../../../src/windows/enforcement/standing.ts";
import { NOON } from "../charter/compile.ts";
import { BLOCK, charter, OWED, planeOf } from "./rig.ts";

const rowsOf = (plane) => readStanding(plane, NOON).entries.filter(({ kind }) => kind === "row");
const LAST = "seq = (SELECT max(seq) FROM shadow_audit)";

test("it starts in dry-run, which records a block once and does not make it", () => {
  const plane = planeOf();
  expect(enforce(plane, BLOCK, NOON)).toEqual({ mode: "dry-run", blocks: false });
  enforce(plane, BLOCK, NOON + 1);
  expect(rowsOf(plane)).toMatchObject([{ verdict: "true-block", witnesses: [{ id: "duty" }] }]);
});

test("two life cycles graduate it, and then it blocks", () => {
  const plane = planeOf();
  plane.graduate();
  expect(enforce(plane, BLOCK, NOON)).toEqual({ mode: "enforced", blocks: true });
  expect(enforce(plane, { ...BLOCK, wouldBlock: false, instances: [] }, NOON).blocks).toBe(false);
  expect(readMode(plane, NOON + 2 * LONGEST_DRY_RUN_MS)).toBe("enforced");
  expect(() => recordShadow(plane, NOON)).toThrow("Enforcement is enforced");
});

test("off neither blocks nor records", () => {
  const plane = planeOf();
  plane.graduate();
  switchMode(plane, "off", NOON);
  expect(enforce(plane, BLOCK, NOON)).toEqual({ mode: "off", blocks: false });
  expect(plane.simulate()).toBe(false);
  expect(rowsOf(plane)).toEqual([]);
  expect(() => recordShadow(plane, NOON)).toThrow(expect.objectContaining({ kind: "disabled" }));
});

test.each([
  ["two simulations", (plane) => plane.simulate()],
  ["a window that failed", (plane) => plane.storeWindow("real", { omit: charter.duties[1].id })],
  ["a window whose start was not audited", (plane) => plane.storeWindow("real", { actions: ["close"] })],
  ["a window whose close was not audited", (plane) => plane.storeWindow("real", { actions: ["start"] })],
  [
    "a close on a part of the census",
    (plane) => {
      plane.storeWindow("real", { actions: ["start"] });
      enforce(plane, { window: "real", action: "close", wouldBlock: false, instances: [] }, NOON);
    },
  ],
  [
    "a ledger that has lost a proof",
    (plane) => {
      plane.storeWindow();
      plane.sql("DELETE FROM window_instances WHERE id LIKE 'approve%'");
    },
  ],
])("%s cannot be the real life cycle", (_name, arrange) => {
  const plane = planeOf();
  plane.simulate();
  arrange(plane);
  expect(() => recordShadow(plane, NOON)).toThrow("no real window");
});

test("two real windows do not make up for the synthetic one", () => {
  const plane = planeOf();
  for (const id of ["one", "two"]) plane.storeWindow(id);
  expect(() => recordShadow(plane, NOON)).toThrow("no synthetic");
});

test.each([
  ["false-pass", { ...BLOCK, wouldBlock: false }],
  ["false-block", { ...BLOCK, instances: [] }],
  ["unadjudicated", { ...BLOCK, instances: [OWED, OWED] }],
])("one %s row refuses a report, and graduation on an earlier one", (verdict, decision) => {
  const plane = planeOf();
  plane.simulate();
  plane.storeWindow();
  recordShadow(plane, NOON);
  enforce(plane, decision, NOON);
  expect(() => recordShadow(plane, NOON)).toThrow(verdict);
  expect(() => graduate(plane, undefined, NOON)).toThrow(verdict);
});

test("a forged, outdated or reused report is refused", () => {
  const plane = planeOf();
  const used = plane.graduate();
  switchMode(plane, "dry-run", NOON);
  plane.simulate();
  expect(() => recordShadow(plane, NOON)).toThrow("no real window");
  plane.storeWindow("second");
  expect(() => graduate(plane, undefined, NOON)).toThrow("recorded no report");
  const { digest } = recordShadow(plane, NOON);
  for (const other of [used, "0".repeat(64)])
    expect(() => graduate(plane, other, NOON)).toThrow("no such report");
  plane.storeWindow("third");
  expect(() => graduate(plane, digest, NOON)).toThrow("has changed");
});

test.each([
  [
    "an edited row",
    "UPDATE shadow_audit SET entry = replace(entry, 'true-block', 'true-pass')",
    "audit-tampered",
  ],
  [
    "an edited report",
    "UPDATE shadow_audit SET entry = replace(entry, '\"rows\":', '\"rows\":1')",
    "audit-tampered",
  ],
  ["a missing report", "DELETE FROM shadow_audit WHERE entry ->> 'kind' = 'report'", "audit-tampered"],
  [
    "an injected row",
    `INSERT INTO shadow_audit SELECT seq + 9, entry, hash, signature FROM shadow_audit WHERE ${LAST}`,
    "audit-tampered",
  ],
  ["a forged signature", `UPDATE shadow_audit SET signature = 'AAAA' WHERE ${LAST}`, "audit-tampered"],
  [
    "a mode edited to off",
    `UPDATE shadow_audit SET entry = replace(entry, 'enforced', 'off') WHERE ${LAST}`,
    "audit-tampered",
  ],
  ["an emptied audit", "DELETE FROM shadow_audit", "audit-tampered"],
  [
    "an end cut from the audit and the journal alike",
    `DELETE FROM shadow_audit WHERE ${LAST}; DROP TRIGGER events_stay; DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)`,
    "audit-tampered",
  ],
  ["an edited ledger", "DELETE FROM window_instances WHERE id LIKE 'approve%'", "evidence-changed"],
  ["a missing ledger", "DELETE FROM windows", "evidence-changed"],
])("%s demotes it for good", (_name, tampering, code) => {
  const plane = planeOf();
  plane.graduate();
  plane.sql(tampering);
  expect(enforce(plane, BLOCK, NOON)).toEqual({ mode: "dry-run", blocks: false });
  rebuildProjections(plane.journal);
  expect(readStanding(plane, NOON)).toMatchObject({ mode: "dry-run", fault: { code }, isRecorded: true });
});

test("a wrong row cannot be cut off the end, even before it is anchored", () => {
  const plane = planeOf();
  plane.simulate();
  plane.storeWindow();
  plane.journal.transaction(() => enforce(plane, { ...BLOCK, wouldBlock: false }, NOON));
  plane.sql(`DELETE FROM shadow_audit WHERE ${LAST}`);
  expect(() => recordShadow(plane, NOON)).toThrow("lost its last entries");
});

test("a caller's transaction that is undone is not tampering", () => {
  const plane = planeOf();
  plane.graduate();
  const crash = () => {
    enforce(plane, BLOCK, NOON);
    throw new Error("undone");
  };
  expect(() => plane.journal.transaction(crash)).toThrow("undone");
  expect(readMode(plane, NOON)).toBe("enforced");
});

test("another key is not trusted with the audit, and does not replace it", () => {
  const plane = planeOf();
  plane.graduate();
  const elsewhere = { ...plane, places: { ...plane.places, operator: join(plane.places.state, "other") } };
  expect(enforce(elsewhere, BLOCK, NOON).blocks).toBe(false);
  expect(() => recordShadow(elsewhere, NOON)).toThrow("another machine");
  expect(readMode(plane, NOON)).toBe("enforced");

  rmSync(join(plane.places.operator, "signing-key"));
  expect(readStanding(plane, NOON)).toMatchObject({ mode: "dry-run", fault: { code: "audit-tampered" } });
});

test("after 14 days a dry run tells of its end once, and turns off a day after its last window", () => {
  const plane = planeOf();
  plane.simulate();
  for (const id of ["one", "two"]) plane.storeWindow(id);
  const late = NOON + LONGEST_DRY_RUN_MS + 1;
  expect(readStanding(plane, late)).toMatchObject({ mode: "off", fault: { code: "dry-run-expired" } });
  expect(() => recordShadow(plane, late)).toThrow("Enforcement is off");
  plane.sql(
    "UPDATE windows SET state = 'active_start', record = json_remove(record, '$.endedAt') WHERE id = 'one'",
  );
  expect(readStanding(plane, late - 1).fault).toBeUndefined();

  for (const window of ["one", "one", "two"])
    expect(announceMode({ ...plane, window, now: () => late, destinationsOf: () => [] })).toBe("dry-run");
  expect(listDeliveries(plane.journal, NOTICE_STATES)).toMatchObject([
    { notice: { text: expect.stringContaining("still dry-run (dry-run-expired)") } },
  ]);
  expect(readStanding(plane, late).fault?.code).toBe("dry-run-expired");

  graduate(plane, recordShadow(plane, late).digest, late);
  expect(readStanding(plane, late)).toMatchObject({ mode: "enforced", fault: undefined });
});

test("a process hashes each link of a long chain once, and still comes upon an edit to an old one", () => {
  const plane = planeOf();
  const row = adjudicate(BLOCK, NOON);
  switchMode(plane, "dry-run", NOON);
  withChain(plane, () => appendEntries(plane, Array(400).fill(row), NOON));
  const { entries } = readStanding(plane, NOON);
  enforce(plane, { ...BLOCK, window: "next" }, NOON);
  expect(readStanding(plane, NOON).entries[300]).toBe(entries[300]);

  plane.sql("UPDATE shadow_audit SET entry = replace(entry, 'true-block', 'true-pass') WHERE seq = 300");
  const faults = Array.from({ length: 4 }, () => readStanding(plane, NOON).fault?.code);
  expect(faults.at(-1)).toBe("audit-tampered");
});
