import { expect, test } from "vitest";
import { APPROVAL_OPTIONS, optionsFor } from "../../src/engine/decide/gate-options.ts";
import type { Gate } from "../../src/gates/gate.ts";
import { readAnswer } from "../../src/gates/read-answer.ts";

const APPROVAL = { id: "g1", options: APPROVAL_OPTIONS } as Gate;
const QUESTION = { id: "g2", options: optionsFor({ kind: "needs-input", message: "" }) } as Gate;

test.each([
  [APPROVAL, "Approve ", { choice: "approve" }],
  [APPROVAL, "request_changes Keep\nthe flag.", { choice: "request-changes", text: "Keep\nthe flag." }],
  [QUESTION, "skip", { choice: "skip" }],
  [QUESTION, "skip the header", { choice: "reply", text: "skip the header" }],
])("%#: an answer is a choice, words, or both", (gate, words, answer) => {
  expect(readAnswer(gate, words)).toEqual(answer);
});

test.each(["request-changes", "approved", "do not approve", ""])(
  "%j does not answer an approval",
  (words) => {
    expect(() => readAnswer(APPROVAL, words)).toThrow('request-changes "YOUR REASON"');
  },
);
