import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { layOutTimeline } from "../../src/core/timeline.ts";
import { readLines } from "../../src/process/read-lines.ts";
import { test } from "../support/project.ts";

test("a file read in ranges, either way, gives each whole line once", ({ project }) => {
  const file = join(project.out, "log");
  const texts = fc
    .array(fc.constantFrom("\n", "a", "é", "😀", "x".repeat(40)))
    .map((parts) => parts.join(""));
  const property = fc.property(texts, fc.integer({ min: 1, max: 60 }), (text, bytes) => {
    writeFileSync(file, text);
    const forward = [readLines(file, { from: 0, bytes })];
    while (forward.at(-1).to < forward[0].size)
      forward.push(readLines(file, { from: forward.at(-1).to, bytes }));
    const backward = [readLines(file, { bytes })];
    while (backward[0].from > 0) backward.unshift(readLines(file, { before: backward[0].from, bytes }));

    for (const pages of [forward, backward]) {
      expect(pages.map((page) => page.text).join("")).toBe(text);
      expect(pages.slice(0, -1).every((page) => page.text.endsWith("\n"))).toBe(true);
    }
    expect(readLines(file, { from: 1e6, bytes }).text).toBe("");
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a night's wait between two attempts does not crush them on the timeline", () => {
  const attempts = [
    { slot: 1, startedAt: 0, endedAt: 60_000 },
    { slot: 2, startedAt: 30_000_000 },
  ];
  const {
    attempts: [first, second],
    pauses,
    slots,
  } = layOutTimeline(attempts, 30_060_000);
  expect([slots, pauses.map(({ durationMs }) => durationMs)]).toEqual([2, [29_940_000]]);
  expect(first.width).toBeGreaterThan(0.4);
  expect(second.left).toBeCloseTo(pauses[0].left + pauses[0].width);
  expect(second.left + second.width).toBeCloseTo(1);
});
