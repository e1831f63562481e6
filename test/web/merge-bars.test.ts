import { expect, test } from "vitest";
import { mergeBars } from "../../web/pages/run/merge-bars.ts";

test("a timeline joins thin accepted attempts, but never across a failure, a repair or a gap", () => {
  const odd = { 300: { result: "failed" }, 301: { action: "revise" } };
  const attempts = Array.from({ length: 1000 }, (_, index) => {
    return { action: "start", result: "accepted", left: index / 1000, width: 0.001, ...odd[index] };
  }).filter(({ left }) => left < 0.8 || left >= 0.9);
  expect(mergeBars(attempts).map(({ more }) => more + 1)).toEqual([300, 1, 1, 498, 100]);
});
