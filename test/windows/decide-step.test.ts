import { expect, test } from "vitest";
import type { Carrier } from "../../src/windows/preparation/carrier-record.ts";
import { decideStep } from "../../src/windows/preparation/decide-step.ts";

const APPROVAL = { code: "approval-missing", path: "approval" };
const READ = { code: "history-read-missing", path: "historyReads[0]" };
const FRESH = {
  checklist: [APPROVAL, READ],
  continuations: 0,
  mostContinuations: 2,
  failures: 0,
  expiresAt: 10,
};

test.for([
  ["has an agent do what is not the operator's", {}, { do: "continue", item: READ }],
  [
    "waits for the operator, even with nothing left to spend",
    { checklist: [APPROVAL], continuations: 2 },
    { do: "wait" },
  ],
  ["opens the window", { checklist: [] }, { do: "open" }],
  ["opens it once", { checklist: [], window: "w" }, { do: "wait" }],
  ["runs out of time", { expiresAt: 5 }, { state: "expired" }],
  ["runs out of continuations", { continuations: 2 }, { state: "expired" }],
  ["gives up after three failures", { failures: 3 }, { state: "terminalized" }],
  ["ends when the charter is edited", { checklist: [{ code: "source-changed" }] }, { state: "terminalized" }],
] as const)("a carrier %s", ([, changes, step]) => {
  expect(decideStep({ ...FRESH, ...changes } as unknown as Carrier, false, 5)).toMatchObject(step);
});
